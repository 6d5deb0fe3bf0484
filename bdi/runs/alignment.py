"""The result of aligning two languages."""

from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

import numpy as np

from bdi.errors import InputError
from bdi.files.reading import AnyPath
from bdi.harness.lexicon import LexiconLike, as_lexicon
from bdi.harness.metrics import Scores, score
from bdi.harness.translator import Candidate
from bdi.ranking.confidence import confidence, features, spread
from bdi.runs.blocks import Rows, in_blocks
from bdi.runs.export import export
from bdi.runs.record import Entry, RunRecord
from bdi.runs.retriever import STORED_DEPTH, Retriever
from bdi.runs.storage import read_run, write_run

DICTIONARY_WORDS = 20_000

_SAMPLED_WORDS = 2000


class Alignment(RunRecord):
    """Two languages in one space, with how they got there and whether it worked."""

    def translator(self, *, reverse: bool = False, retrieval: str | None = None) -> Retriever:
        """Return this alignment as a translator, which takes many words at once."""
        retrieval = retrieval or self.retrieval
        forward = Retriever(
            self.source, self.target, retrieval, self.device, memo=self.memo, index=self.index
        )
        return forward.reversed() if reverse else forward

    def translator_into(self, other: "Alignment", *, retrieval: str | None = None) -> Retriever:
        """Return a translator from this source language into that of `other`.

        Both must have been aligned to the same target, with `fixed_target`.
        """
        fixed = not (self.target.transform.operations or other.target.transform.operations)
        words = min(len(self.target.vectors), len(other.target.vectors))
        if not (
            fixed and np.array_equal(self.target.vectors[:words], other.target.vectors[:words])
        ):
            raise InputError(
                "The two runs are not in one space. Align both to the same target vectors, "
                "with --fixed-target."
            )
        return Retriever(self.source, other.source, retrieval or self.retrieval, self.device)

    def translate(
        self, word: str, k: int = 5, *, reverse: bool = False, retrieval: str | None = None
    ) -> list[Candidate]:
        """Return the `k` best translations of `word`, or none if the word is unknown."""
        return self.translator(reverse=reverse, retrieval=retrieval).candidates([word], k)[0]

    def dictionary(self, words: int = DICTIONARY_WORDS) -> dict[str, Entry]:
        """Return the best translation of each of the most frequent `words`."""
        return dict(self.entries(words))

    def entries(self, words: int = DICTIONARY_WORDS) -> Iterator[tuple[str, Entry]]:
        """Return the items of `dictionary`, without holding them all."""
        if words < 1:
            raise InputError(f"A dictionary of {words} words is empty. Ask for at least one.")
        self.translator().store_candidates(words)
        blocks = in_blocks(np.arange(min(words, len(self.source.vocabulary))))
        return (entry for block in blocks for entry in self._entries(block))

    def _entries(self, rows: Rows) -> Iterator[tuple[str, Entry]]:
        scores, targets = self.translator().ranked(rows, STORED_DEPTH)
        described = features(scores, rows, self.verdict.margin_ratio)
        columns = rows, targets[:, 0], scores[:, 0], confidence(described, self.retrieval)
        for row, target, best, chance in zip(*(x.tolist() for x in columns), strict=True):
            yield self.source.vocabulary[row], Entry(self.target.vocabulary[target], best, chance)

    def chances(self, words: Sequence[str], k: int) -> list[list[Candidate]]:
        """Return each word's `k` best translations, scored by the probability of being right.

        The first has the dictionary's confidence. The others share part of the rest by score.
        """
        found = self.translator().candidates(words, max(k, STORED_DEPTH))
        rows = [row for row in map(self.source.vocabulary.find, words) if row is not None]
        if not rows:
            return found
        scores = np.array([[each.score for each in ranked] for ranked in found if ranked])
        described = features(scores[:, :STORED_DEPTH], np.array(rows), self.verdict.margin_ratio)
        chances = iter(spread(confidence(described, self.retrieval), scores).tolist())
        return [
            [Candidate(each.target, p) for each, p in zip(ranked[:k], next(chances), strict=False)]
            if ranked
            else []
            for ranked in found
        ]

    def samples(self, count: int = 8) -> dict[str, Entry]:
        """Return translations of evenly spaced frequent words, chosen without looking at them."""
        frequent = np.arange(min(_SAMPLED_WORDS, len(self.source.vocabulary)))
        stride = max(1, len(frequent) // count)
        return dict(self._entries(frequent[stride // 2 :: stride][:count]))

    def evaluate(self, gold: LexiconLike, *, retrieval: str | None = None) -> Scores:
        """Score against a gold dictionary, leaving out the words of the seed dictionary."""
        translator = self.translator(retrieval=retrieval)
        return score(translator, as_lexicon(gold), seed_words=self.seed_words)

    def save(
        self, folder: AnyPath, *, dictionary_words: int = DICTIONARY_WORDS, overwrite: bool = False
    ) -> None:
        """Write the run and its `dictionary.tsv` to `folder`, atomically."""
        write_run(self, self.entries(dictionary_words), folder, overwrite=overwrite)

    def export(
        self, folder: AnyPath, file_format: str = "text", *, overwrite: bool = False
    ) -> list[Path]:
        """Write the vectors as "text", "binary" or "gensim", or the map as "muse"."""
        return export(self, Path(folder), file_format, overwrite=overwrite)

    def __repr__(self) -> str:
        return (
            f"<Alignment {self.source.name} → {self.target.name} by {self.method}: {self.verdict}>"
        )

    def _repr_html_(self) -> str:
        rows = "".join(
            f"<tr><td>{escape(word)}</td><td>{escape(best.target)}</td>"
            f"<td>{best.confidence:.0%}</td></tr>"
            for word, best in self.samples().items()
        )
        advice = "".join(f"<li>{escape(line)}</li>" for line in self.verdict.advice)
        header = "<tr><th>source</th><th>target</th><th>confidence</th></tr>"
        return f"<p>{escape(repr(self)[1:-1])}</p><table>{header}{rows}</table><ul>{advice}</ul>"


def load(folder: AnyPath, *, device: str = "auto") -> Alignment:
    """Open the run saved in `folder`."""
    return Alignment(**vars(read_run(folder, device)))
