"""Graph matching: the estimator's problem when texts are edges."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import torch
from torch import Tensor

from bdi.kernels.product import product


@dataclass(frozen=True, eq=False)
class GraphProblem:
    """Find the one-to-one map π with the highest sum of weights[i, j] · target[π(i), π(j)].

    `weights` is (r, r) and `target` is (n, n), with r ≤ n. A map is an (r,) tensor of targets.
    """

    weights: Tensor
    target: Tensor

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.weights), len(self.target)

    @property
    def log_maps(self) -> float:
        """The logarithm of the number of maps."""
        rows, columns = self.shape
        return math.lgamma(columns + 1) - math.lgamma(columns - rows + 1)

    def score(self, mapping: Tensor) -> float:
        return float((self.weights * self.target[mapping][:, mapping]).sum(dtype=torch.float64))

    def gradient(self, mapping: Tensor) -> Tensor:
        """Return what each source node (r) would score on each target (n) if no other moved."""
        weights, target = self.weights.clone().fill_diagonal_(0), self.target
        links = product(weights, target[:, mapping].T) + product(weights.T, target[mapping])
        return links.addr_(self.weights.diagonal(), target.diagonal())

    def soft_gradient(self, beliefs: Tensor) -> Tensor:
        """Return the gradient (r, n) of the score at a soft map."""
        links = product(self.weights, product(beliefs, self.target.T))
        links += product(self.weights.T, product(beliefs, self.target))
        return links.addr_(self.weights.diagonal(), self.target.diagonal())

    @cached_property
    def standardised(self) -> "GraphProblem":
        """The problem with entries of mean 0 and variance 1, where a random map scores 0 ± r."""
        return GraphProblem(
            *(
                (side - side.mean()) / side.std(correction=0).clamp(min=1e-9)
                for side in (self.weights, self.target)
            )
        )


class Solution(NamedTuple):
    """A map, its score, and whether no map can score higher."""

    mapping: Tensor
    score: float
    certified: bool


def edge_weights(edges: Tensor, nodes: int, objective: str, absence: float | None = None) -> Tensor:
    """Turn observed source `edges` (m, 2) into the weights (r, r) of an objective.

    The "paper" counts the samples that land on target edges. The "likelihood" also takes an
    absent edge as evidence: `absence` is its share of the two weights. If the model is unknown
    that is the observed density, which is the limit for a weak agreement.
    """
    counts = (
        (edges[:, 0] * nodes + edges[:, 1]).bincount(minlength=nodes**2).view(nodes, nodes).float()
    )
    if objective == "paper":
        return counts
    present = counts.clamp_(max=1)
    return present - (present.mean() if absence is None else absence)
