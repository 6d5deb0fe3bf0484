"""Measures of two spaces that need no gold. All rows are of unit length."""

import torch
from torch import Tensor

from bdi.kernels.csls import NEIGHBOURS
from bdi.kernels.gromov import Cloud, entropic_coupling, plan_value
from bdi.kernels.search import top_k

_LEADING_VALUES = 40
_GROMOV_WORDS = 1000
_NEGLIGIBLE = 1e-6


def singular_value_gap(source: Tensor, target: Tensor) -> float:
    """Sum the squared differences of the leading log singular values."""
    count = min(_LEADING_VALUES, *source.shape, *target.shape)
    left, right = (_singular_values(side)[:count].log() for side in (source, target))
    return float((left - right).square().sum())


def effective_condition_number(vectors: Tensor) -> float:
    """Divide the first singular value by the one at the effective rank, exp(their entropy)."""
    values = _singular_values(vectors)
    rank = int(torch.special.entr(values / values.sum()).sum().exp() + 1e-3)
    return float(values[0] / values[rank - 1])


def hub_skewness(vectors: Tensor) -> float:
    """Return the skewness of how often each row is among the others' ten nearest."""
    nearest = top_k(vectors, vectors, NEIGHBOURS + 1).indices[:, 1:]
    counts = nearest.flatten().bincount(minlength=len(vectors)).double()
    spread = counts.std(correction=0).clamp(min=_NEGLIGIBLE)
    return float(((counts - counts.mean()) / spread).pow(3).mean())


def quick_gromov_value(source: Tensor, target: Tensor) -> float:
    """Return the Gromov-Wasserstein value of the first thousand rows."""
    left, right = (Cloud.uniform(side[:_GROMOV_WORDS]) for side in (source, target))
    plan, _ = entropic_coupling(left, right, epsilon=5e-4, max_rounds=60, tolerance=1e-3)
    return plan_value(left, right, plan)


def _singular_values(vectors: Tensor) -> Tensor:
    return torch.linalg.svdvals(vectors).clamp(min=_NEGLIGIBLE)
