import itertools
from collections import Counter

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from bdi.kernels.generator import seeded
from umt_models import KnowledgeGraph, RandomTree
from umt_models.solvers.choice import GraphSolver
from umt_models.solvers.enumeration import estimates_after_each
from umt_models.solvers.problem import GraphProblem, edge_weights
from umt_models.solvers.tree import solve_tree


def all_scores(problem):
    rows, columns = problem.shape
    maps = torch.tensor(list(itertools.permutations(range(columns), rows)))
    return (problem.weights * problem.target[maps[:, :, None], maps[:, None, :]]).sum((1, 2))


@given(
    nodes=st.integers(1, 7),
    spare=st.integers(0, 3),
    agreement=st.sampled_from([0, 0.5, 1]),
    density=st.sampled_from([0.2, 0.5, 0.9]),
    objective=st.sampled_from(["paper", "likelihood"]),
    seed=st.integers(0, 1000),
)
def test_the_exact_solver_agrees_with_enumeration(
    nodes, spare, agreement, density, objective, seed
):
    model = KnowledgeGraph(
        nodes=nodes, source_nodes=max(1, nodes - spare), agreement=agreement, density=density
    )
    source, target, _ = model.draw(generator := seeded(seed))
    edges = torch.cat([source.nonzero(), source.nonzero()[:2]])
    problem = GraphProblem(edge_weights(edges, len(source), objective), target.float())
    solution = GraphSolver(solver="exact").solve(problem, generator)
    assert solution.certified and len(solution.mapping.unique()) == len(source)
    assert solution.score == pytest.approx(float(all_scores(problem).max()), abs=1e-3)


def test_each_running_estimate_is_a_best_one(device):
    source, target, _ = KnowledgeGraph(nodes=7, source_nodes=6, agreement=0.3).draw(seeded(0))
    edges, target = source.nonzero(), target.float()
    for count, mapping in enumerate(
        estimates_after_each(edges, 6, target.to(device), seeded(1)), 1
    ):
        problem = GraphProblem(edge_weights(edges[:count], 6, "paper"), target)
        assert problem.score(mapping.cpu()) == all_scores(problem).max()


@pytest.mark.parametrize("solver", ["running", "exact"])
def test_no_tied_map_is_favoured(solver):
    cycle, edge = torch.eye(4).roll(1, 1), torch.tensor([[0, 1]])
    problem = GraphProblem(edge_weights(edge, 2, "paper"), cycle)

    def first_image(generator):
        if solver == "running":
            return int(next(estimates_after_each(edge, 2, cycle, generator))[0])
        return int(GraphSolver().solve(problem, generator).mapping[0])

    counts = Counter(first_image(seeded(seed)) for seed in range(120))
    assert len(counts) == 4 and chisquare(list(counts.values())).pvalue > 0.01


def test_the_likelihood_objective_ranks_maps_as_the_likelihood_does():
    model = KnowledgeGraph(nodes=6, source_nodes=4, density=0.3, agreement=0.6)
    source, target, _ = model.draw(seeded(0))
    maps = torch.tensor(list(itertools.permutations(range(6), 4)))
    chances = 0.6 * target[maps[:, :, None], maps[:, None, :]] + 0.4 * 0.3
    likelihoods = torch.where(source, chances, 1 - chances).log().sum((1, 2))
    edges = source.nonzero()
    weights = edge_weights(edges, 4, "likelihood", model._absence(len(edges), edges))
    scores = all_scores(GraphProblem(weights, target.float()))
    assert torch.corrcoef(torch.stack([scores, likelihoods]))[0, 1] == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize(
    "settings",
    [
        {"nodes": 14, "solver": "exact"},
        {"nodes": 30, "agreement": 0.6},
        {"nodes": 100, "agreement": 0.5},
        {"nodes": 200, "source_nodes": 100},
        {"nodes": 100, "density": 0.1},
    ],
)
def test_planted_maps_are_recovered(settings, device):
    assert [
        KnowledgeGraph(**settings).simulate(seed, device=device)["node_error"] for seed in range(3)
    ] == [[0]] * 3


@pytest.mark.parametrize("samples", [1, 5, 40])
def test_the_tree_solver_keeps_every_sample_plausible(samples):
    tree, texts, _ = RandomTree(words=30, depth=4, branching=4, source_branching=3).draw(
        seeded(samples)
    )
    seen = texts[torch.randperm(len(texts), generator=seeded(0))[:samples]]
    key = solve_tree(tree, seen, seeded(0))
    assert sorted(key.tolist()) == list(range(30))
    for text in key[seen].tolist():
        node = 0
        for labels, word in zip(tree.levels, text, strict=True):
            assert word in labels[node] and len(labels[node].unique()) == 4
            node = node * 4 + labels[node].tolist().index(word)


def test_a_tree_of_a_thousand_words_is_solved(device):
    assert RandomTree().simulate(device=device)["text_error"] == [0]
