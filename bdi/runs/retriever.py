"""Translating by nearest neighbours in a shared space."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from bdi.embeddings.transform import UNIT
from bdi.errors import InputError, choose, excerpt
from bdi.harness.translator import Candidate
from bdi.harness.vocabulary import Vocabulary
from bdi.runs.blocks import Rows
from bdi.runs.space import Space

if TYPE_CHECKING:
    from bdi.runs.search import Search

RETRIEVALS = {
    "csls": "CSLS with 10 neighbours",
    "nn": "nearest neighbour by cosine",
    "rerank": "CSLS with 10 neighbours, re-ranked by spelling and frequency",
}
INDEXES = {"exact": "", "faiss": ", approximated by a faiss index"}
STORED_DEPTH = 10

_OPPOSITE = {"forward": "backward", "backward": "forward"}
_PROBE_WORDS = 20
_SAME_MODEL_COSINE = 0.98

# Results that are slow to compute, by name. They are saved with a run, so that it answers at once.
Memo = dict[str, NDArray[Any]]


def check_index(name: str) -> None:
    """Refuse an index that is unknown or not installed."""
    choose("index", name, INDEXES)
    if name == "faiss":
        from bdi.kernels.faiss_index import load_faiss

        load_faiss()


@dataclass(frozen=True, eq=False)
class Retriever:
    """A translator from `source` to `target`, whichever of a run's languages they are.

    Only the first `aligned_words` source words count towards the targets' hubness, if not all do.
    """

    source: Space
    target: Space
    retrieval: str = "csls"
    device: str = "auto"
    direction: str = "forward"
    memo: Memo = field(default_factory=dict)
    index: str = "exact"
    aligned_words: int | None = None

    def __post_init__(self) -> None:
        choose("retrieval", self.retrieval, RETRIEVALS)

    @property
    def source_vocabulary(self) -> Vocabulary:
        return self.source.vocabulary

    @property
    def target_vocabulary(self) -> Vocabulary:
        return self.target.vocabulary

    @property
    def ranking(self) -> str:
        return RETRIEVALS[self.retrieval] + INDEXES[self.index]

    def reversed(self) -> "Retriever":
        """Return the translator for the other direction."""
        direction = _OPPOSITE[self.direction]
        return replace(
            self, source=self.target, target=self.source, direction=direction, aligned_words=None
        )

    def extended(
        self, words: Iterable[str], model: Any, *, trust_pickle: bool = False
    ) -> "Retriever":
        """Return a translator that also knows those `words` for which `model` has a vector.

        `model` is the source's own vectors in any form. A fastText model has one for any word.
        """
        from bdi.embeddings.loading import load_vectors, look_up

        old = self.source
        unknown = [word for word in words if word not in old.vocabulary]
        probes = old.vocabulary.words[:_PROBE_WORDS]
        found = look_up(model, [*probes, *unknown], trust_pickle=trust_pickle)
        if not found:
            return self
        mapped = old.map(load_vectors(found, name="the vectors for new words"))
        rows = [old.vocabulary.find(word) for word in mapped.words]
        for row, vector in zip(rows, UNIT.apply(mapped.vectors), strict=True):
            if row is not None and vector @ old.directions[row] < _SAME_MODEL_COSINE:
                raise InputError(
                    f"The vectors for new words disagree with {old.name} about "
                    f"{excerpt(old.vocabulary[row])}. Use the model that was aligned."
                )
        new = [place for place, row in enumerate(rows) if row is None]
        vocabulary = Vocabulary([*old.vocabulary, *(mapped.words[place] for place in new)])
        source = replace(
            old, vocabulary=vocabulary, vectors=np.vstack([old.vectors, mapped.vectors[new]])
        )
        self.store_candidates(1)  # Fits the re-ranker, so that old scores stay the same.
        outgrown = {f"{self.direction}.{name}" for name in ("neighbourhoods", "floors")}
        memo = {name: array for name, array in self.memo.items() if name not in outgrown}
        aligned_words = self.aligned_words or len(old.vocabulary)
        return replace(self, source=source, memo=memo, aligned_words=aligned_words)

    def candidates(self, items: Sequence[str], k: int) -> list[list[Candidate]]:
        if k < 1:
            raise InputError(f"k is {k}. Ask for at least one translation.")
        rows = [self.source.vocabulary.find(item) for item in items]
        known = np.array([row for row in rows if row is not None], dtype=np.int64)
        if not len(known):
            return [[] for _ in rows]
        scores, targets = self.ranked(known, k)
        words = self.target.vocabulary.words
        lists = (
            [Candidate(words[target], score) for target, score in zip(*row, strict=True)]
            for row in zip(targets.tolist(), scores.tolist(), strict=True)
        )
        return [[] if row is None else next(lists) for row in rows]

    def store_candidates(self, words: int) -> None:
        """Find and remember the candidates of the first `words` source words."""
        rows = np.arange(min(words, len(self.source.vocabulary)))
        if len(rows) > len(self.memo.get(self._key("scores"), ())):
            found = self.ranked(rows, STORED_DEPTH)
            self.memo[self._key("scores")], self.memo[self._key("targets")] = found

    def ranked(self, rows: Rows, k: int) -> tuple[NDArray[Any], NDArray[Any]]:
        """Return the scores and target rows, both (rows, k), of source rows' best translations."""
        scores = self.memo.get(self._key("scores"))
        if scores is not None and k <= STORED_DEPTH and rows.max() < len(scores):
            return scores[rows, :k], self.memo[self._key("targets")][rows, :k]
        return self.search.best(rows, k, self.retrieval)

    @cached_property
    def search(self) -> "Search":
        """The vectors on the device, with their indexes."""
        from bdi.runs.search import Search  # Loads torch, which stored candidates do not need.

        return Search(
            self.source,
            self.target,
            exact=self.index == "exact",
            device=self.device,
            memo=self.memo,
            directions=(self.direction, _OPPOSITE[self.direction]),
            aligned_words=self.aligned_words,
        )

    def _key(self, name: str) -> str:
        return f"{self.direction}.{self.retrieval}.{name}"
