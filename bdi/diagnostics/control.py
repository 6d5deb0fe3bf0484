"""Judging an alignment without gold, against controls that are known to be wrong.

A wrong map can match clusters to clusters and reach high cosines, but it cannot single out one
translation for a word that it was not fitted on. A right map can.
"""

import math
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from bdi import progress
from bdi.diagnostics.frequency import frequency_lead
from bdi.diagnostics.verdict import Verdict
from bdi.kernels.csls import hubness, match
from bdi.kernels.generator import seeded
from bdi.kernels.procrustes import Maps, procrustes
from bdi.kernels.search import top_k
from bdi.problem import Workspace
from bdi.steps.base import run_steps
from bdi.steps.self_learning import SelfLearning
from bdi.steps.starts import RandomStart

_WORDS = 8000
_MIN_WORDS = 20
# By vocabulary size. In a small one methods also learn on the held-out half, which flatters them.
_REQUIRED_RATIOS = {4000: 1.35, _WORDS: 1.25}
_REQUIRED_STANDARD_ERRORS = 4.0
_CONTROL = (RandomStart(), SelfLearning(max_rounds=8, patience=2))

_control_margins: WeakKeyDictionary[Workspace, Tensor] = WeakKeyDictionary()


def judge(workspace: Workspace, maps: Maps) -> Verdict:
    """Decide whether `maps` align the workspace's languages."""
    words = min(len(workspace.source), len(workspace.target))
    if words < _MIN_WORDS:
        return Verdict(False, 0.0, 0.0, 0.0)
    with progress.task("Checking against a control"):
        if workspace not in _control_margins:
            _control_margins[workspace] = _HeldOut(workspace, _control_maps(workspace)).margins()
        control, test = _control_margins[workspace], _HeldOut(workspace, maps)
        level, margin = float(control.mean()), float(test.margins().mean())
        required = _clearly_above(control, words)
        if margin > required:
            # Pairs that a map only memorised scatter words, which widens margins by chance.
            required = max(required, _clearly_above(test.margins(shuffled=True), words))
    if margin > required or any(workspace.problem.unsorted):
        return Verdict(margin > required, margin, level, required)
    source, target = map(_standardised, workspace.frequent(_WORDS))
    lead = frequency_lead(source, target, maps)
    return Verdict(lead.is_clear, margin, level, required, frequency_lead=lead.share)


def _clearly_above(control: Tensor, words: int) -> float:
    level = float(control.mean())
    standard_error = math.sqrt(2 * float(control.var()) / len(control))
    ratio = float(np.interp(words, list(_REQUIRED_RATIOS), list(_REQUIRED_RATIOS.values())))
    return max(ratio * level, level + _REQUIRED_STANDARD_ERRORS * standard_error)


def _control_maps(workspace: Workspace) -> Maps:
    source, target = map(_standardised, workspace.frequent(_WORDS))
    blind = replace(
        workspace,
        source=source,
        target=target,
        trusted=workspace.trusted.chosen(slice(0)),
        generator=seeded(0),
        trace=[],
    )
    return run_steps(_CONTROL, blind)


class _HeldOut:
    """Refits a rotation to the frequent half's translations, and tests it on the other half.

    The refit treats every method alike, and forgets what `maps` memorised about held-out words.
    """

    def __init__(self, workspace: Workspace, maps: Maps) -> None:
        source, target = map(_standardised, workspace.frequent(_WORDS))
        if workspace.problem.unsorted[0]:
            source, target, maps = target, source, Maps(maps.target, maps.source)
        fitted, self._queries = source.tensor_split(2)
        # Without a frequency order, a word's translation may be in either half.
        unsorted = any(workspace.problem.unsorted)
        partners, self._keys = (target, target) if unsorted else target.tensor_split(2)
        pairs = match(*maps.apply(fitted, partners)).mutual()
        self._pairs = fitted[pairs.source], partners[pairs.target]

    def margins(self, *, shuffled: bool = False) -> Tensor:
        """Return how far each held-out word's best CSLS score leads its second."""
        source, target = self._pairs
        if shuffled:
            target = target[torch.randperm(len(target), generator=seeded(0))]
        queries, keys = procrustes(source, target).apply(self._queries, self._keys)
        best = top_k(queries, keys, 2, bias=-hubness(keys, queries) / 2).scores
        return 2 * (best[:, 0] - best[:, 1])


def _standardised(vectors: Tensor) -> Tensor:
    vectors = normalize(vectors)
    return normalize(vectors - vectors.mean(0))
