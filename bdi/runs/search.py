"""The computation behind a retriever, on its device."""

import logging
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch

from bdi import progress
from bdi.embeddings.table import Floats
from bdi.harness.saved import Tensors
from bdi.kernels.device import choose_device
from bdi.kernels.faiss_index import FaissIndex
from bdi.kernels.search import FlatIndex, Index, top_k
from bdi.ranking.cues import read_cues
from bdi.ranking.reranking import SHORTLIST, Shortlist, Tables, cue_bonuses, fit_tables
from bdi.runs.blocks import Rows, in_blocks
from bdi.runs.neighbourhoods import HIGHEST, HUBNESS, Neighbourhoods, Ranked, by_score
from bdi.runs.space import Space

_log = logging.getLogger(__name__)

_POOL = 50
_SETTLED = 2  # The entry, and the rival that decides its confidence. Ten take thrice as long.
_SPARE_CANDIDATES = 30
_RERANKER_WORDS = 20_000
_SCORES_THAT_TAKE_MINUTES = 10**11


@dataclass(frozen=True)
class Pool:
    """Source `rows` (n,), their `hubness` (n, 1), and `targets` with their `cosines` (n, k)."""

    rows: Rows
    hubness: Floats
    targets: Rows
    cosines: Floats

    def columns(self, places: Rows) -> "Pool":
        """Return the candidates at `places` of each row."""
        chosen = np.arange(len(places))[:, None], places
        return replace(self, targets=self.targets[chosen], cosines=self.cosines[chosen])

    def csls(self, neighbourhoods: Floats) -> Floats:
        """Score the candidates, given their own neighbourhoods (n, k, 2)."""
        return 2 * self.cosines - self.hubness - neighbourhoods[..., HUBNESS]

    def lead(self, neighbourhoods: Floats) -> Floats:
        """Return each cosine less the candidate's highest with any source word."""
        return np.minimum(self.cosines - neighbourhoods[..., HIGHEST], 0)


class Search:
    """Finds the scores and target rows, both (rows, k), of source rows' best translations."""

    def __init__(
        self,
        source: Space,
        target: Space,
        *,
        exact: bool,
        device: str,
        memo: Tensors,
        directions: tuple[str, str],
        aligned_words: int | None,
    ) -> None:
        """`directions` name the source's entries in `memo`, and the target's."""
        self._words = source.vocabulary.words, target.vocabulary.words
        self._memo, self._direction, self._exact = memo, directions[0], exact
        self._source = torch.from_numpy(source.directions).to(choose_device(device))
        self._target = torch.from_numpy(target.directions).to(self._source.device)
        sources = self._source[:aligned_words]
        self._targets = self._index(self._target, self._source)
        self._own = Neighbourhoods(self._source, self._target, self._targets, memo, directions[0])
        index = self._index(sources, self._target)
        self._theirs = Neighbourhoods(self._target, sources, index, memo, directions[1])

    def best(self, rows: Rows, k: int, retrieval: str) -> Ranked:
        """Rank by "nn", "csls" or "rerank"."""
        measured = min(len(rows) * k, len(self._target))
        work = len(rows) * len(self._target) + measured * len(self._source)
        if self._exact and self._source.is_cpu and work > _SCORES_THAT_TAKE_MINUTES:
            _log.info(
                "exact search among so many words takes minutes or more on a CPU. "
                "Align with --max-words or --index faiss to shorten it"
            )
        by_csls = self._by_csls if self._exact else self._by_csls_in_pool
        rank = {"nn": self._by_cosine, "csls": by_csls, "rerank": self._reranked}[retrieval]
        blocks = [rank(block, k) for block in progress.track(in_blocks(rows), "Translating")]
        scores, targets = map(np.concatenate, zip(*blocks, strict=True))
        return scores, targets

    def pools(self, rows: Rows, k: int = SHORTLIST) -> tuple[Pool, Pool]:
        """Split the nearest targets into those to re-rank, the best by CSLS, and the rest.

        In large vocabularies hubness is only estimated at this stage.
        """
        pool = self._pool(rows, k)
        estimates = pool.csls(self._theirs.floors()[pool.targets])
        estimates[:, _POOL:] = -np.inf  # So that k never changes the first ones.
        order = np.argsort(-estimates, axis=1, kind="stable")
        return pool.columns(order[:, :SHORTLIST]), pool.columns(order[:, SHORTLIST:])

    def shortlist(self, pool: Pool) -> Shortlist:
        """Add what the re-ranker needs to know to the first of `pools`."""
        floors = self._theirs.floors()[pool.targets]
        cues = read_cues(*self._words, pool.rows, pool.targets)
        return Shortlist(pool.csls(floors), pool.lead(floors), cues)

    def _index(self, keys: torch.Tensor, queries: torch.Tensor) -> Index:
        return FlatIndex(keys) if self._exact else FaissIndex(keys, queries)

    def _by_cosine(self, rows: Rows, k: int) -> Ranked:
        best = self._targets.top_k(self._source[rows], k)
        return best.scores.cpu().numpy(), best.indices.cpu().numpy()

    def _by_csls(self, rows: Rows, k: int, spare: int = _SPARE_CANDIDATES) -> Ranked:
        """Search by the ceilings of the scores, until no target outside a shortlist can win."""
        hubness = self._theirs.bounds(slice(None))[:, HUBNESS]
        width = k if self._theirs.all_measured else 2 * k + spare
        bias = torch.from_numpy(-hubness / 2).to(self._target.device)
        halves, candidates = (
            part.cpu().numpy() for part in top_k(self._source[rows], self._target, width, bias=bias)
        )
        ceilings = 2 * halves - self._own.measured(rows)[:, [HUBNESS]]
        scores, targets = self._theirs.best(
            candidates, lambda known: ceilings - (known[..., HUBNESS] - hubness[candidates]), k
        )
        unsure = scores[:, -1] < ceilings[:, -1]
        if unsure.any():
            scores[unsure], targets[unsure] = self._by_csls(rows[unsure], k, 4 * spare)
        return scores, targets

    def _by_csls_in_pool(self, rows: Rows, k: int) -> Ranked:
        pool = self._pool(rows, k)
        return self._theirs.best(pool.targets, pool.csls, k)

    def _reranked(self, rows: Rows, k: int) -> Ranked:
        head, tail = self.pools(rows, k)
        shortlist = self.shortlist(head)
        tables = self._tables(rows, shortlist)
        bonus: Any = sum(cue_bonuses(shortlist.cues, tables).values())
        reranked = self._theirs.settled(
            head.targets,
            lambda known: head.csls(known) + tables["lead"] * head.lead(known) + bonus,
            _SETTLED,
        )
        first = by_score(reranked, head.targets)
        rest = by_score(tail.csls(self._theirs.estimates[tail.targets]), tail.targets)
        scores = np.minimum.accumulate(np.hstack([first[0], rest[0]]), axis=1)  # The rest trail.
        return scores[:, :k].copy(), np.hstack([first[1], rest[1]])[:, :k].copy()

    def _pool(self, rows: Rows, k: int) -> Pool:
        cosines, targets = self._targets.top_k(self._source[rows], max(k, _POOL))
        hubness = self._own.measured(rows, cosines)[:, [HUBNESS]]
        return Pool(rows, hubness, targets.cpu().numpy(), cosines.cpu().numpy())

    def _tables(self, rows: Rows, shortlist: Shortlist) -> Tables:
        """Return the re-ranker. It is fitted once, on frequent words, whatever is asked."""
        memo, prefix = self._memo, f"{self._direction}.reranker."
        if prefix + "lead" not in memo:
            frequent = np.arange(min(_RERANKER_WORDS, len(self._source)))
            if not np.array_equal(rows, frequent):
                shortlist = self.shortlist(self.pools(frequent)[0])
            memo.update({prefix + name: table for name, table in fit_tables(shortlist).items()})
        return {name.removeprefix(prefix): memo[name] for name in memo if name.startswith(prefix)}
