"""Running one trial, and keeping what the report needs of it."""

import random
import time
from functools import lru_cache
from typing import Any

import numpy as np

from bdi.comparison.plan import LanguagePair, Trial
from bdi.embeddings.loading import load_vectors
from bdi.embeddings.table import Embeddings
from bdi.embeddings.transform import fit_preprocessing
from bdi.harness.lexicon import Lexicon, as_lexicon
from bdi.harness.metrics import pose_questions
from bdi.harness.store import Record
from bdi.problem import Problem
from bdi.runs.alignment import Alignment

_CURVE_MEASURES = ("objective", "criterion", "gw_value", "sharpness")
_PICTURED_WORDS = 25


def run_trial(arguments: tuple[Trial, str], device: str) -> Record:
    """Align and score. The second argument names the files' content, so that none is stale."""
    trial, content = arguments
    source, target = load_pair(trial.pair, content)
    problem = Problem(source, target, seed_dictionary(trial, source, target))
    gold, started = as_lexicon(trial.pair.gold), time.perf_counter()
    alignment = trial.entrant.method.fit(problem, seed=trial.seed, device=device)
    scores = alignment.evaluate(gold)
    seconds, words = time.perf_counter() - started, _words(alignment, gold)
    return {
        "seconds": seconds,
        "scores": scores.to_dict(),
        "verdict": alignment.verdict.label,
        "margin_ratio": alignment.verdict.margin_ratio,
        "stop_reason": alignment.stop_reason,
        "curves": _curves(alignment),
        "words": words,
        "picture": _picture(alignment, words),
    }


@lru_cache(maxsize=1)
def load_pair(pair: LanguagePair, content: str) -> tuple[Embeddings, Embeddings]:
    """Read a pair's vectors once for all of its trials in this process."""
    return load_vectors(pair.source, max_words=pair.max_words), load_vectors(
        pair.target, max_words=pair.max_words
    )


def seed_dictionary(trial: Trial, source: Embeddings, target: Embeddings) -> Lexicon | None:
    """Return as much of the pair's seed dictionary as the entrant may have."""
    count = trial.entrant.seed_pairs
    if count == 0 or not trial.pair.seed_dictionary:
        return None
    known = as_lexicon(trial.pair.seed_dictionary)
    if count is None:
        return known
    rows = known.rows(source.vocabulary, target.vocabulary)
    drawn = random.Random(trial.seed).sample(rows, min(count, len(rows)))
    return Lexicon(tuple((source.words[i], target.words[j]) for i, j in drawn), known.name)


def _words(alignment: Alignment, gold: Lexicon) -> list[dict[str, Any]]:
    source, target = alignment.source.vocabulary, alignment.target.vocabulary
    answers = pose_questions(gold, source, target, alignment.seed_words).answers
    found = alignment.translator().candidates(list(answers), 1)
    return [
        {"word": word, "row": source.find(word), "gold": sorted(right), "found": best.target}
        for (word, right), (best,) in zip(answers.items(), found, strict=True)
    ]


def _curves(alignment: Alignment) -> dict[str, list[float]]:
    curves: dict[str, list[float]] = {}
    for line in alignment.trace:
        for measure in filter(line.__contains__, _CURVE_MEASURES):
            curves.setdefault(f"{line['step']} {measure}", []).append(round(line[measure], 5))
    return curves


def _picture(alignment: Alignment, words: list[dict[str, Any]]) -> list[list[Any]]:
    """Project some gold pairs on their two leading principal axes: word, x, y, word, x, y."""
    shown = words[:: max(1, len(words) // _PICTURED_WORDS)][:_PICTURED_WORDS]
    source = alignment.source.directions[[each["row"] for each in shown]]
    rows = [alignment.target.vocabulary.matches(each["gold"][0])[0] for each in shown]
    points = np.vstack([source, alignment.target.directions[rows]])
    left, right = np.split(fit_preprocessing(points, ["pca:2"], None)[1], 2)
    return [
        [each["word"], *here, each["gold"][0], *there]
        for each, here, there in zip(shown, left.tolist(), right.tolist(), strict=True)
    ]
