"""Gromov-Wasserstein between two sets of unit vectors (Peyré et al. 2016).

It minimises the sum of (C[i, k] - D[j, l])² T[i, j] T[k, l] over plans T, where C and D are cosine
distances divided by their means. Those have low rank, so a plan matters only through the small
matrix XᵀTY, and neither C nor D is ever formed.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from bdi.kernels.product import product
from bdi.kernels.sinkhorn import Plan, Sinkhorn


class _Effort(NamedTuple):
    """The marginal error that Sinkhorn aims for in so many steps, and the most that will do."""

    tolerance: float
    steps: int
    accepted: float


_EACH_ROUND = _Effort(1e-3, 50, 0.1)
_AT_THE_END = _Effort(1e-4, 1000, 3e-3)
_SOFT_LOGITS = 20
_BLOCK = 512


class Cloud(NamedTuple):
    """Unit vectors (n, d), and the mass (n,) of each, which sums to one."""

    vectors: Tensor
    mass: Tensor

    @classmethod
    def uniform(cls, vectors: Tensor) -> "Cloud":
        """Give every vector the same mass."""
        return cls(vectors, vectors.new_full((len(vectors),), 1 / len(vectors)))

    @property
    def mean_distance(self) -> float:
        return max(1 - float(self.vectors.mean(0).square().sum()), 1e-6)

    def distances(self) -> Tensor:
        """Return all cosine distances, divided by their mean."""
        return (1 - self.vectors @ self.vectors.T) / self.mean_distance


class Coupling(NamedTuple):
    """A plan (m, n), and the total mass by which it misses its marginals."""

    plan: Tensor
    marginal_error: float


def entropic_coupling(
    source: Cloud,
    target: Cloud,
    *,
    epsilon: float,
    max_rounds: int,
    tolerance: float,
    on_round: Callable[[float], None] = lambda value: None,
) -> Coupling:
    """Solve by projected gradient from the independent plan. `epsilon` means what POT's does.

    It stops when a round changes XᵀTY by less than the share `tolerance`.
    """
    scale = 4 / (epsilon * source.mean_distance * target.mean_distance)
    covariance = torch.outer(source.mass @ source.vectors, target.mass @ target.vectors)
    sinkhorn = Sinkhorn(source.mass, target.mass)
    for _ in range(max_rounds):
        left, previous = product(source.vectors, scale * covariance), covariance
        plan = _project(sinkhorn, left, target.vectors, _EACH_ROUND)
        covariance = product(source.vectors.T, plan.times(target.vectors))
        on_round(gromov_value(source, target, covariance))
        if (covariance - previous).norm() <= tolerance * covariance.norm():
            break
    plan = _project(sinkhorn, left, target.vectors, _AT_THE_END)
    return Coupling(plan.dense(), plan.marginal_error)


def gromov_value(source: Cloud, target: Cloud, covariance: Tensor) -> float:
    """Return the objective, without entropy, of a plan T whose XᵀTY is `covariance`."""

    def inner(left: Cloud, right: Cloud, cross: Tensor) -> float:
        means = sum((side.mass @ side.vectors).square().sum() for side in (left, right))
        return float(1 - means + cross.square().sum()) / (left.mean_distance * right.mean_distance)

    own = sum(inner(c, c, product(c.vectors.T * c.mass, c.vectors)) for c in (source, target))
    return own - 2 * inner(source, target, covariance)


def plan_value(source: Cloud, target: Cloud, plan: Tensor) -> float:
    """Return the `gromov_value` of a whole `plan`."""
    return gromov_value(source, target, source.vectors.T @ (plan @ target.vectors))


def _project(sinkhorn: Sinkhorn, left: Tensor, right: Tensor, effort: _Effort) -> Plan:
    """Run Sinkhorn. At a tiny epsilon it crawls, so then approach it from softer problems."""

    def solve(softened: Tensor) -> Plan:
        def write(out: Tensor) -> None:
            for rows, block in zip(softened.split(_BLOCK), out.split(_BLOCK), strict=True):
                block.copy_(product(rows, right.T))

        return sinkhorn.solve(write, tolerance=effort.tolerance, max_steps=effort.steps)

    plan = solve(left)
    if plan.marginal_error > effort.accepted:
        spread = max(float(left.norm(dim=1).max()) / _SOFT_LOGITS, 1)
        for power in reversed(range(math.ceil(math.log2(spread)) + 1)):
            softening = 2**power
            sinkhorn.potentials = sinkhorn.potentials / softening
            plan = solve(left / softening)
            sinkhorn.potentials = sinkhorn.potentials * softening
    return plan
