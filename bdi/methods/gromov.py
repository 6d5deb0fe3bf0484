"""Gromov-Wasserstein alignment (Alvarez-Melis and Jaakkola 2018)."""

import logging
from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor
from torch.nn.functional import normalize

from bdi import progress
from bdi.extras import require
from bdi.kernels.csls import Matches
from bdi.kernels.gromov import Cloud, Coupling, entropic_coupling, plan_value
from bdi.kernels.procrustes import Maps, procrustes
from bdi.kernels.search import Neighbours
from bdi.memory import check_memory
from bdi.methods.base import Method
from bdi.problem import Workspace
from bdi.settings import Count, Positive

_log = logging.getLogger(__name__)

_BYTES_PER_PAIR = {"entropic": 4, "exact": 120}
_MAX_MARGINAL_ERROR = 0.01
_ZIPF_OFFSET = 100


@dataclass(frozen=True, kw_only=True)
class Gromov(Method):
    """Couple the most frequent `words` so as to preserve their distances, then fit a rotation.

    `epsilon` is on POT's scale, which is twice that of the paper's code. The `exact` solver is
    POT's conditional gradient, without entropy. `frequency` marginals follow Zipf's law.
    """

    name = "gromov"
    is_random = False

    words: Count = 4000
    epsilon: Positive = 3e-4
    marginals: Literal["uniform", "frequency"] = "uniform"
    solver: Literal["entropic", "exact"] = "entropic"
    max_rounds: Count = 300
    tolerance: Positive = 1e-3

    def run(self, workspace: Workspace, maps: Maps | None) -> Maps:
        source, target = self._cloud(workspace.source), self._cloud(workspace.target)
        needed = len(source.mass) * len(target.mass) * _BYTES_PER_PAIR[self.solver]
        check_memory(needed, f"A plan for {self.words:,} words", "Use fewer, with --set words=N.")
        plan, error = self._couple(workspace, source, target)
        if not error <= _MAX_MARGINAL_ERROR:
            _log.warning("The plan misses its marginals by %.1f%%. Raise epsilon.", 100 * error)
        value = plan_value(source, target, plan)
        best = (Neighbours(*side.max(1, keepdim=True)) for side in (plan, plan.T))
        pairs = Matches(*best).mutual()
        workspace.measures.update(gw_value=value, marginal_error=error, mutual_pairs=pairs.size)
        return procrustes(*workspace.paired(pairs))

    def _cloud(self, vectors: Tensor) -> Cloud:
        vectors = normalize(vectors[: self.words])
        if self.marginals == "uniform":
            return Cloud.uniform(vectors)
        mass = 1 / (torch.arange(len(vectors), device=vectors.device) + _ZIPF_OFFSET)
        return Cloud(vectors, mass / mass.sum())

    def _couple(self, workspace: Workspace, source: Cloud, target: Cloud) -> Coupling:
        with progress.task("Gromov-Wasserstein") as advance:
            if self.solver == "exact":
                return self._exact_coupling(source, target)

            def on_round(value: float) -> None:
                workspace.record("Gromov", gw_value=value)
                advance(1)

            return entropic_coupling(
                source,
                target,
                epsilon=self.epsilon,
                max_rounds=self.max_rounds,
                tolerance=self.tolerance,
                on_round=on_round,
            )

    def _exact_coupling(self, source: Cloud, target: Cloud) -> Coupling:
        pot = require("ot.gromov", extra="pot", purpose="The exact Gromov-Wasserstein solver")
        distances = [cloud.distances().double().cpu().numpy() for cloud in (source, target)]
        masses = [normalize(c.mass.double(), p=1, dim=0).cpu().numpy() for c in (source, target)]
        solved = pot.gromov_wasserstein(*distances, *masses, max_iter=self.max_rounds)
        plan = torch.from_numpy(solved).to(source.mass)
        error = (plan.sum(1) - source.mass).abs().sum() + (plan.sum(0) - target.mass).abs().sum()
        return Coupling(plan, float(error))
