"""Words' nearest neighbours in the other language, measured only where they can change a ranking.

Measuring one word takes a pass over the whole other language. A search of its own cell is cheap,
and gives a floor on its hubness, and so a ceiling on its scores. A candidate whose ceiling is
below the scores of the best needs no more.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from torch import Tensor

from bdi import progress
from bdi.embeddings.table import Floats
from bdi.harness.saved import Tensors
from bdi.kernels.cells import nearby_scores
from bdi.kernels.csls import NEIGHBOURS
from bdi.kernels.search import Index
from bdi.runs.blocks import Rows, in_blocks

HUBNESS, HIGHEST = 0, 1

_MIN_PAIRS_TO_PRUNE = 1 << 29
_CALIBRATION_WORDS = 500

Ranked = tuple[Floats, Rows]
Score = Callable[[Floats], Floats]


class Neighbourhoods:
    """The `HUBNESS` and the `HIGHEST` cosine of each of `words` among `others`.

    They are kept in `memo`, under names that start with `prefix`. `index` searches `others`.
    """

    def __init__(
        self,
        words: Tensor,
        others: Tensor,
        index: Index,
        memo: Tensors,
        prefix: str,
    ) -> None:
        self._words, self._others, self._index = words, others, index
        self._memo, self._floors = memo, f"{prefix}.floors"
        unknown = np.full((len(words), 2), np.nan, dtype=np.float32)
        self._known = memo.setdefault(f"{prefix}.neighbourhoods", unknown)

    @property
    def all_measured(self) -> bool:
        return not np.isnan(self._known).any()

    def measured(self, rows: Rows, cosines: Tensor | None = None) -> Floats:
        """Return the true values at `rows`, from their best `cosines` if those are at hand."""
        if cosines is None:
            self._measure(rows)
        else:
            missing = np.isnan(self._known[rows, HUBNESS])
            self._known[rows[missing]] = _summary(cosines)[missing]
        return self._known[rows]

    def floors(self) -> Floats:
        """Return lower bounds (words, 2) that do not depend on what has been measured."""
        if len(self._words) * len(self._others) < _MIN_PAIRS_TO_PRUNE:
            return self.measured(np.arange(len(self._words)))
        if self._floors not in self._memo:
            with progress.task("Estimating hubness"):
                cosines = nearby_scores(self._words, self._others, NEIGHBOURS)
            self._memo[self._floors] = _summary(cosines)
        return self._memo[self._floors]

    @cached_property
    def estimates(self) -> Floats:
        """The floors, raised by a linear fit to the true values of a fixed sample of words."""
        floors = self.floors()
        described = np.column_stack([floors, np.ones_like(floors[:, 0])])
        sample = np.arange(0, len(floors), max(1, len(floors) // _CALIBRATION_WORDS))
        gaps = self.measured(sample) - floors[sample]
        return floors + np.maximum(described @ np.linalg.lstsq(described[sample], gaps)[0], 0)

    def bounds(self, rows: Rows | slice) -> Floats:
        """Return the true values at `rows` where they are known, and the floors elsewhere."""
        known = self._known[rows]
        missing = np.isnan(known)
        return np.where(missing, self.floors()[rows], known) if missing.any() else known.copy()

    def best(self, candidates: Rows, score: Score, k: int) -> Ranked:
        """Return the true scores and the rows of the `k` best in each row of `candidates`.

        `score` takes their values (rows, candidates, 2), and must not rise with either.
        """
        ahead = 0
        while True:
            scores, ranked = by_score(score(self.bounds(candidates)), candidates)
            unsettled = np.isnan(self._known[ranked[:, :k], HUBNESS]).any(1)
            if not unsettled.any():
                return scores[:, :k], ranked[:, :k]
            # Each round is a pass over the other language, so later ones look further ahead.
            self._measure(ranked[unsettled, : k + ahead // 2])
            ahead = 2 * ahead + 1

    def settled(self, candidates: Rows, score: Score, k: int) -> Floats:
        """Score all `candidates`: truly if their ceilings reach the `k` best, else by estimate."""
        last = self.best(candidates, score, k)[0][:, -1:]
        # Rounding, or an approximate index, can leave a measured value just under its floor.
        close = score(np.minimum(self.floors()[candidates], self.bounds(candidates))) >= last
        values = self.estimates[candidates]
        values[close] = self.measured(candidates[close])
        return score(values)

    def _measure(self, rows: Rows) -> None:
        missing = np.unique(rows[np.isnan(self._known[rows, HUBNESS])])
        if not len(missing):
            return
        for block in progress.track(in_blocks(missing), "Measuring hubness"):
            self._known[block] = _summary(self._index.top_k(self._words[block], NEIGHBOURS).scores)


def by_score(scores: Floats, candidates: Rows) -> Ranked:
    """Sort each row of both, best first."""
    order = np.arange(len(scores))[:, None], np.argsort(-scores, axis=1, kind="stable")
    return scores[order], candidates[order]


def _summary(cosines: Tensor) -> Floats:
    nearest = cosines[:, :NEIGHBOURS].cpu().numpy()
    return np.stack([nearest.mean(1), nearest[:, 0]], 1)
