"""Adds prices up. Each point ends as earned, lost or pending."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from grader.records import Price, Terms


def total(points: Collection[float]) -> float:
    return round(sum(points), 2)


@dataclass(frozen=True)
class Charge:
    price: Price
    taken: dict[str, float]
    """The points that were not earned because of this finding, by criterion."""

    @property
    def lost(self) -> float:
        return 0 if self.price.doubt else total(self.taken.values())

    @property
    def pending(self) -> float:
        return total(self.taken.values()) if self.price.doubt else 0


@dataclass(frozen=True)
class Tally:
    charges: dict[int, Charge]
    """Each finding's charge, by its position. A consequence that costs nothing beyond its cause is left out."""
    points: dict[str, float]
    """The points earned, by criterion. A criterion that only a person scores is left out."""

    @property
    def earned(self) -> float:
        return total(self.points.values())

    @property
    def possible(self) -> float:
        """The total, if every doubt goes the student's way."""
        return total([self.earned, *(charge.pending for charge in self.charges.values())])


def tally(prices: Sequence[Price], terms: Terms, overruled: Collection[int] = ()) -> Tally:
    """Charge the findings' prices against the criteria, skipping the `overruled` positions.

    A criterion never goes below zero, and a cause is charged once however often it shows.
    """
    left = {criterion.id: criterion.points for criterion in terms.criteria if not criterion.is_manual}
    charges: dict[int, Charge] = {}
    charged_causes = set()
    credit: dict[int, float] = {}  # What each failure cost, less what its consequences have used up.
    for position in _in_order_of_charging(prices):
        if position in overruled:
            continue
        price = prices[position]
        costs = {} if price.cause in charged_causes else price.costs
        if costs:
            charged_causes.add(price.cause)
        taken = {criterion: min(left[criterion], cost) for criterion, cost in costs.items()}
        if price.follows is not None and price.criterion in taken:
            covered = min(taken[price.criterion], credit.get(price.follows, 0))
            credit[price.follows] = credit.get(price.follows, 0) - covered
            taken[price.criterion] -= covered
        if price.follows is not None and not any(taken.values()):
            continue
        left |= {criterion: round(left[criterion] - cost, 2) for criterion, cost in taken.items()}
        charges[position] = Charge(price, taken)
        credit[position] = charges[position].lost
    return Tally(charges, left)


def _in_order_of_charging(prices: Sequence[Price]) -> list[int]:
    """Return the prices' positions in the order of charging: what is certain before what is in doubt.

    A failure with consequences comes after the other mistakes, so that it pays only what it adds to them.
    """
    with_consequences = {price.follows for price in prices}

    def rank(position: int) -> tuple[bool, bool, bool]:
        price = prices[position]
        return price.doubt is not None, price.follows is not None, position in with_consequences

    return sorted(range(len(prices)), key=rank)
