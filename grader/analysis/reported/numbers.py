"""Numbers as they are written, and whether one is a fair rounding of a value."""

import re
from dataclasses import dataclass, field
from functools import cached_property

_NUMBER = re.compile(
    r"(?P<sign>(?<![\w)-])[-−])?(?<![\da-z_.])(?P<digits>\d{1,3}(?:,\d{3})+\.\d{1,30}|\d{1,18}(?:\.\d{1,30})?|\.\d{1,30})"
    r"(?:e(?P<exponent>[-+]?\d{1,2}))?(?: ?/ ?(?P<denominator>[1-9]\d{0,11})(?![\d.]))?(?: ?(?P<percent>%|パーセント))?"
    r"(?P<tenths> ?割(?![合り]))?"
)
_EXACT_DIGITS = 12


@dataclass(frozen=True)
class Number:
    value: float
    """As written, so 95 for "95%"."""
    digits: int
    """How many decimals it has."""
    is_percent: bool = False
    start: int = field(default=0, compare=False)
    end: int = field(default=0, compare=False)

    @property
    def is_whole(self) -> bool:
        """A whole number without a percent sign is more often a count or a setting than a result."""
        return not self.digits and not self.is_percent

    @property
    def is_precise(self) -> bool:
        """It has too many digits to equal another value by chance."""
        return abs(self.value) * 10.0**self.digits >= (10 if self.is_percent and self.digits else 100)

    @property
    def share(self) -> float:
        """Read as a value that cannot exceed 1, such as an accuracy."""
        return round(self.value / 100, self.digits + 2) if self.is_percent or self.value > 1 else self.value

    @cached_property
    def slack(self) -> float:
        """No value further away than this can be written so."""
        return 10.0**-self.digits + 1e-5 * max(abs(self.value), 0.1)

    @property
    def text(self) -> str:
        return f"{self.value:.{min(max(self.digits, 0), 6)}f}{'%' if self.is_percent else ''}"

    def could_be(self, expected: float, *, is_rounded: bool = True) -> bool:
        """Rounded or cut off, as it is or in per cent. With one decimal, it must be exact unless it `is_rounded`."""
        for scale in (100, 1) if self.is_percent or 1 < self.value <= 100 else (1,):
            is_exact = self.digits <= 1 and scale == 1 and abs(self.value) <= 1 and not is_rounded
            unit, slack = 0 if is_exact else 10.0**-self.digits, 1e-6 * scale * max(abs(expected), 1e-3)
            excess = abs(expected) * scale - abs(self.value)
            if self.value * expected >= 0 and -unit / 2 - slack <= excess <= max(unit - 1e-9 * unit, slack):
                return True
        return False

    def could_be_typed_for(self, expected: float) -> bool:
        """A person may round 0.83 to 0.8, but does not write 1.0 for less than perfect."""
        return self.could_be(expected, is_rounded=self.value != 1)


def numbers_in(text: str) -> list[Number]:
    """In normalised text."""
    numbers = []
    for found in _NUMBER.finditer(text):
        written, exponent = found["digits"].replace(",", ""), int(found["exponent"] or 0) - bool(found["tenths"])
        value = float(f"{'-' * bool(found['sign'])}{written}e{exponent}") / int(found["denominator"] or 1)
        digits = _EXACT_DIGITS if found["denominator"] else len(written.partition(".")[2]) - exponent
        numbers.append(
            Number(value, min(digits, _EXACT_DIGITS - min(exponent, 0)), bool(found["percent"]), *found.span())
        )
    return numbers
