"""Smoothed n-grams over letters or words."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from umt_models.text.counts import packed, summed
from umt_models.text.symbols import Ids

_DISCOUNT = 0.85


class _Level(NamedTuple):
    """P(gram's last symbol | its context) = its share + the context's rest × the level below."""

    grams: Ids
    shares: NDArray[Any]
    contexts: Ids
    rests: NDArray[Any]


class NgramPrior:
    """Interpolated absolute discounting (Ney et al. 1994), stored sparsely.

    `grams` are n-grams of length `order`, packed as numbers in `base`, with their `counts`.
    """

    def __init__(self, grams: Ids, counts: Ids, *, base: int, order: int) -> None:
        self.base, self.order = base, order
        self._levels: list[_Level] = []
        for length in range(order, 0, -1):
            grams, counts = summed(grams % base**length, counts)
            contexts, totals = summed(grams // base, counts)
            _, kinds = summed(grams // base, np.ones_like(counts))
            shares = (counts - _DISCOUNT) / np.repeat(totals, kinds)
            self._levels.insert(0, _Level(grams, shares, contexts, _DISCOUNT * kinds / totals))

    def __call__(self, texts: Tensor) -> Tensor:
        """Return the log probability of each of the `texts` (n, length)."""
        ids = texts.cpu().numpy()
        ends = range(1, ids.shape[1] + 1)
        total = sum(self.last(ids[:, max(0, end - self.order) : end]) for end in ends)
        return torch.as_tensor(total, device=texts.device)

    def last(self, grams: Ids) -> NDArray[Any]:
        """Return the log probability of each gram's last symbol, given the others."""
        keys, places = np.unique(packed(grams, self.base), return_inverse=True)
        chances = np.full(len(keys), 1 / self.base)
        for length, level in enumerate(self._levels[: grams.shape[-1]], 1):
            ends = keys % self.base**length
            chances *= _look_up(level.contexts, level.rests, ends // self.base, 1)
            chances += _look_up(level.grams, level.shares, ends, 0)
        return np.log(chances)[places].reshape(grams.shape[:-1])

    def tables(self, order: int) -> list[Tensor]:
        """Return what `last` gives for every packed gram of each length from 1 to `order`."""
        tables = [torch.tensor([1 / self.base])]
        for length, level in enumerate(self._levels[:order], 1):
            table = tables[-1].repeat(self.base).view(self.base ** (length - 1), self.base)
            table[level.contexts] *= torch.from_numpy(level.rests).float()[:, None]
            table.view(-1)[level.grams] += torch.from_numpy(level.shares).float()
            tables.append(table.view(-1))
        return [table.log_() for table in tables[1:]]


def chance_of_recurring(counts: Sequence[int], length_ratio: float) -> NDArray[Any]:
    """Return the chance that a word seen so often occurs in a text `length_ratio` times as long.

    Its rate is taken to be gamma-distributed about its discounted count.
    """
    return 1 - (1 + length_ratio) ** (_DISCOUNT - np.array(counts))


def _look_up(keys: Ids, values: NDArray[Any], wanted: Ids, default: float) -> NDArray[Any]:
    places = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    return np.where(keys[places] == wanted, values[places], default)
