"""Knowledge graphs: a text is a directed edge, and a translator maps nodes to nodes."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import torch
from torch import Tensor

from bdi.errors import InputError
from bdi.harness.translator_error import translator_error
from bdi.settings import Count, CountOrZero, Probability
from umt_models.bounds import Chance, KnowledgeGraphBound, check_source_fits
from umt_models.models.base import Curve, Model, sample_sizes
from umt_models.randomness import draw_texts, zipf_frequencies
from umt_models.solvers import enumeration
from umt_models.solvers.choice import GraphSolver, check_graph_size
from umt_models.solvers.problem import GraphProblem, edge_weights

_MAX_REDRAWS = 100


class Graphs(NamedTuple):
    """Boolean adjacency matrices (r, r) and (n, n), and each source node's true target (r,)."""

    source: Tensor
    target: Tensor
    truth: Tensor


@dataclass(frozen=True, kw_only=True)
class KnowledgeGraph(Model, GraphSolver):
    """A random target graph of n `nodes` with edge `density` p, and a source on r of them.

    Each source pair copies the target with probability `agreement` (α), and is otherwise redrawn.
    0 for `source_nodes` means all nodes, for `samples` as many as there are edges, and for
    `points` an estimate after every sample.
    """

    name = "knowledge-graph"
    errors = ("node_error", "edge_error")

    nodes: Count = 10
    source_nodes: CountOrZero = 0
    density: Chance = 0.5
    agreement: Probability = 0.8
    samples: CountOrZero = 0
    replacement: bool = False
    points: CountOrZero = 1
    objective: Literal["paper", "likelihood"] = "paper"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_source_fits(self.source_nodes, self.nodes)
        check_graph_size(self.nodes)

    @property
    def source_size(self) -> int:
        return self.source_nodes or self.nodes

    def bound(self) -> KnowledgeGraphBound | None:
        if self.zipf or not self.agreement:
            return None
        return KnowledgeGraphBound(
            nodes=self.nodes,
            source_nodes=self.source_size,
            density=self.density,
            agreement=self.agreement,
        )

    def draw(self, generator: torch.Generator) -> Graphs:
        """Draw two graphs. A source with no edge has no language, so it is drawn again."""

        def coins(size: int, chance: float) -> Tensor:
            return torch.rand(size, size, generator=generator) < chance

        for _ in range(_MAX_REDRAWS):
            target = coins(self.nodes, self.density)
            truth = torch.randperm(self.nodes, generator=generator)[: self.source_size]
            copied, redrawn = coins(len(truth), self.agreement), coins(len(truth), self.density)
            source = torch.where(copied, target[truth][:, truth], redrawn)
            if source.any():
                return Graphs(source, target, truth)
        raise InputError("The source graph is empty. Raise the density or the number of nodes.")

    def _simulate(self, generator: torch.Generator, device: torch.device) -> Curve:
        source, target, truth = self.draw(generator)
        edges = source.nonzero()
        frequencies = zipf_frequencies(len(edges), self.zipf, generator)
        drawn = draw_texts(
            frequencies, self.samples or len(edges), generator, replacement=self.replacement
        )
        samples, target = edges[drawn].to(device), target.float().to(device)
        sizes = (
            sample_sizes(len(samples), self.points)
            if self.points
            else list(range(1, len(samples) + 1))
        )
        if not self.points and self._can_enumerate():
            maps = list(enumeration.estimates_after_each(samples, len(truth), target, generator))
            certified = [True] * len(maps)
        else:
            problems = (
                GraphProblem(
                    edge_weights(
                        samples[:size], len(truth), self.objective, self._absence(size, edges)
                    ),
                    target,
                )
                for size in sizes
            )
            solutions = [self.solve(problem, generator) for problem in problems]
            maps = [solution.mapping for solution in solutions]
            certified = [solution.certified for solution in solutions]
        estimates = torch.stack(maps).cpu()
        return {
            "samples": sizes,
            "node_error": translator_error(estimates, truth).tolist(),
            "edge_error": translator_error(estimates, truth, edges, frequencies).tolist(),
            "certified": certified,
        }

    def _absence(self, samples: int, edges: Tensor) -> float | None:
        """Return what a missing edge weighs in the likelihood, once all edges have been seen."""
        if self.replacement or samples < len(edges) or not 0 < self.agreement < 1:
            return None
        by_chance = (1 - self.agreement) * self.density
        if_edge = math.log((self.agreement + by_chance) / by_chance)
        if_absent = math.log((1 - by_chance) / (1 - self.agreement - by_chance))
        return if_absent / (if_edge + if_absent)

    def _can_enumerate(self) -> bool:
        return (
            self.objective == "paper"
            and self.solver != "search"
            and self.nodes <= enumeration.MAX_NODES
            and math.perm(self.nodes, self.source_size) <= enumeration.MAX_MAPS
        )
