"""Matching two edge lists, with a verdict and a confidence for each node."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import torch
from torch import Tensor

from bdi.files.pairs import VERBATIM_HEADER
from bdi.files.reading import AnyPath
from bdi.files.writing import write_files
from bdi.harness.lexicon import LexiconLike, as_lexicon
from bdi.harness.metrics import pose_questions, score
from bdi.harness.translator import Candidate
from bdi.harness.translator_error import translator_error
from bdi.harness.vocabulary import Vocabulary
from bdi.kernels.device import choose_device
from bdi.kernels.generator import seeded
from bdi.settings import convert
from umt_models.bounds import check_source_fits
from umt_models.control import chance_level, correlation
from umt_models.graphs import Graph, GraphLike, load_graph
from umt_models.solvers.assignment import SoftAssigner
from umt_models.solvers.choice import GraphSolver, check_graph_size
from umt_models.solvers.problem import GraphProblem, edge_weights

FORMAT_VERSION = 1
DICTIONARY, DESCRIPTION = FILES = ("dictionary.tsv", "match.json")

Objective = Literal["likelihood", "paper"]


@dataclass(frozen=True, eq=False, repr=False)
class Matching:
    """A target node for each source node. It is a translator that the harness can score."""

    source: Graph
    target_vocabulary: Vocabulary
    entries: dict[str, Candidate]
    matched: bool
    measures: dict[str, Any]
    ranking = "one-to-one assignment"

    @property
    def source_vocabulary(self) -> Vocabulary:
        return self.source.nodes

    def candidates(self, items: Sequence[str], k: int) -> list[list[Candidate]]:
        rows = map(self.source.nodes.find, items)
        return [[] if row is None else [self.entries[self.source.nodes[row]]] for row in rows]

    def evaluate(self, gold: LexiconLike) -> dict[str, Any]:
        """Return P@1 and its companions, and the error on the nodes and edges `gold` covers."""
        lexicon, nodes = as_lexicon(gold), self.source.nodes
        answers = pose_questions(lexicon, nodes, self.target_vocabulary).answers
        right = torch.tensor([self.entries[node].target in answers.get(node, ()) for node in nodes])
        covered = torch.tensor([node in answers for node in nodes])
        edges = self.source.edges.cpu()
        edges = edges[covered[edges].all(1)]
        scores = score(self, lexicon)
        edge_error = float(translator_error(right, covered, edges)) if len(edges) else None
        return scores.to_dict() | {"node_error": 1 - scores.p_at_1, "edge_error": edge_error}

    def summary(self) -> dict[str, Any]:
        """Return the verdict and what it rests on."""
        return {"verdict": "matched" if self.matched else "failed", **self.measures}

    def save(self, folder: AnyPath, *, overwrite: bool = False) -> None:
        """Write `dictionary.tsv`, whose score is the confidence, and `match.json`."""
        rows = (f"{node}\t{best.target}\t{best.score:.4f}" for node, best in self.entries.items())
        description = {"format": "umt-match", "format_version": FORMAT_VERSION, **self.summary()}
        contents = {
            DICTIONARY: "\n".join([VERBATIM_HEADER, *rows, ""]).encode(),
            DESCRIPTION: json.dumps(description, indent=1).encode(),
        }
        write_files(Path(folder), contents, overwrite=overwrite)

    def __repr__(self) -> str:
        return f"<Matching of {len(self.entries):,} nodes: {self.summary()}>"


def match(
    source: GraphLike,
    target: GraphLike,
    *,
    objective: Objective = "likelihood",
    undirected: bool = False,
    gold: LexiconLike | None = None,
    seed: int = 0,
    device: str = "auto",
    **settings: Any,
) -> Matching:
    """Find the one-to-one map of nodes under which the source's edges are most plausible.

    `settings` are those of `GraphSolver`. `gold` is only checked here, so that a bad file is
    refused before the work; `Matching.evaluate` scores with it.
    """
    solver, generator = GraphSolver().changed(settings), seeded(seed)
    objective = convert("objective", objective, Objective)
    left, right = (
        load_graph(given, undirected=undirected, device=choose_device(device))
        for given in (source, target)
    )
    check_source_fits(len(left.nodes), len(right.nodes))
    check_graph_size(len(right.nodes))
    if gold is not None:
        as_lexicon(gold).check(left.nodes, right.nodes)
    edges, prior = left.adjacency(), right.adjacency()
    solution = solver.solve(
        GraphProblem(edge_weights(left.edges, len(edges), objective), prior), generator
    )

    found = correlation(edges, prior, solution.mapping)
    chance, required = chance_level(edges, prior, solver, generator)
    # Only the part of the fit that chance does not explain counts as evidence.
    trust = 1 - (chance / found) ** 2 if found > required else 0.0
    confidences = _confidences(edges, prior, solution.mapping, trust)
    targets = (right.nodes[row] for row in solution.mapping.tolist())
    entries = dict(zip(left.nodes, map(Candidate, targets, confidences.tolist()), strict=True))
    measures = {
        "correlation": found,
        "control_correlation": chance,
        "required_correlation": required,
        "edges_kept": GraphProblem(edges, prior).score(solution.mapping) / float(edges.sum()),
        "objective": objective,
        "certified": solution.certified,
        "seed": seed,
    }
    return Matching(left, right.nodes, entries, found > required, measures)


def _confidences(edges: Tensor, prior: Tensor, mapping: Tensor, trust: float) -> Tensor:
    """Return each node's posterior given all the others, at the agreement that the map shows."""
    cells = (2 * edges + prior[mapping][:, mapping]).flatten().long().bincount(minlength=4) + 0.5
    log_odds = (cells[0] * cells[3] / (cells[1] * cells[2])).log()
    problem = GraphProblem(edges - edges.mean(), prior)
    beliefs = SoftAssigner(*problem.shape, edges.device)(
        trust * log_odds * problem.gradient(mapping)
    )
    return beliefs.gather(1, mapping[:, None])[:, 0].clamp(0, 1)
