"""Seeds every source of random numbers, and knows whether the notebook has relied on that."""

import random
import sys
from typing import Any

import numpy as np

from grader.execution.kernel import compat

_SEED = 0


def _numpy_state() -> tuple[bytes, int]:
    state: Any = np.random.get_state()
    return state[1].tobytes(), state[2]


class Randomness:
    def __init__(self) -> None:
        self._entropy = random.Random(_SEED)
        self._used = False
        self._watching_numpy = True
        self._seed_numpy = np.random.seed
        compat.seed_unseeded_generators(self._random_bits)
        np.random.seed = self._seeded_by_notebook
        self.reset()

    def reset(self, seed: int = _SEED) -> None:
        self._entropy.seed(seed)
        random.seed(seed)
        self._seed_numpy(seed)
        self._numpy_start, self._python_start = _numpy_state(), random.getstate()
        self._used, self._watching_numpy = False, True

    @property
    def used(self) -> bool:
        """Whether a rerun on Colab could have drawn other numbers by now."""
        self._used = (
            self._used
            or (self._watching_numpy and _numpy_state() != self._numpy_start)
            or random.getstate() != self._python_start
        )
        return self._used

    def _random_bits(self, count: int) -> int:
        # RandomState(seed) asks for entropy too, and then discards it. Only the notebook's own calls count.
        self._used |= sys._getframe(1).f_globals.get("__name__") == "__main__"
        return self._entropy.getrandbits(count)

    def _seeded_by_notebook(self, seed: Any = None) -> None:
        if seed is not None:
            self._used, self._watching_numpy = self.used, False
        self._seed_numpy(seed)
