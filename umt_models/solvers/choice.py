"""Choosing a solver for a graph problem."""

from dataclasses import dataclass
from typing import Literal

import torch

from bdi.memory import check_memory
from bdi.settings import Count, Seconds, Settings
from umt_models.solvers.exact import TooLargeError, check_exact_size, solve_exactly
from umt_models.solvers.problem import GraphProblem, Solution
from umt_models.solvers.search import search

_EXACT_NODES = 16
_MAX_WORK = {"auto": 2e7, "exact": 5e8}
_ATTEMPTS_BEFORE_EXACT = 8
_TINY_LOG_MAPS = 16
_BYTES_PER_PAIR = 100


@dataclass(frozen=True, kw_only=True)
class GraphSolver(Settings):
    """`auto` is exact where that is quick, and otherwise makes up to `attempts` at searching."""

    solver: Literal["auto", "exact", "search"] = "auto"
    attempts: Count = 100
    time_limit: Seconds = 60

    def solve(self, problem: GraphProblem, generator: torch.Generator) -> Solution:
        """Return the best map found. Nodes are shuffled first, so that their order is no clue."""
        rows, columns = (
            torch.randperm(count, generator=generator).to(problem.target.device)
            for count in problem.shape
        )
        shuffled = GraphProblem(problem.weights[rows][:, rows], problem.target[columns][:, columns])
        found, certified = self._solve(shuffled, generator)
        mapping = columns[found[rows.argsort()]]
        return Solution(mapping, problem.score(mapping), certified)

    def _solve(
        self, problem: GraphProblem, generator: torch.Generator
    ) -> tuple[torch.Tensor, bool]:
        if self.solver == "exact" or (self.solver == "auto" and problem.shape[1] <= _EXACT_NODES):
            attempts = 1 if problem.log_maps < _TINY_LOG_MAPS else _ATTEMPTS_BEFORE_EXACT
            try:
                check_exact_size(problem)
                known = problem.score(
                    search(problem, generator, attempts=attempts, time_limit=self.time_limit)
                )
                return solve_exactly(
                    problem, generator, known_score=known, max_work=_MAX_WORK[self.solver]
                ), True
            except TooLargeError:
                if self.solver == "exact":
                    raise
        return search(problem, generator, attempts=self.attempts, time_limit=self.time_limit), False


def check_graph_size(nodes: int) -> None:
    """Refuse a graph whose dense matrices would not fit in memory."""
    check_memory(_BYTES_PER_PAIR * nodes**2, f"Matching {nodes:,} nodes", "Use a smaller graph.")
