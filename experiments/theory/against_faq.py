"""Exact recovery by our search and by scipy's FAQ, which restarts for at least as long as we took.

usage: python experiments/theory/against_faq.py
"""

import time

import numpy as np
from scipy.optimize import quadratic_assignment

from bdi.kernels.generator import seeded
from umt_models import KnowledgeGraph
from umt_models.solvers.problem import GraphProblem

CASES = [
    (30, 0.6, 50),
    (100, 0.8, 50),
    (100, 0.6, 50),
    (100, 0.5, 50),
    (300, 0.6, 10),
    (1000, 0.6, 2),
]


def faq(source, target, seconds, seed):
    deadline, rng, found = time.perf_counter() + seconds, np.random.default_rng(seed), []
    while not found or time.perf_counter() < deadline:
        options = {"maximize": True, "rng": rng, "P0": "randomized" if found else "barycenter"}
        found.append(quadratic_assignment(source, target, options=options))
    return max(found, key=lambda result: result.fun).col_ind


def trial(model, seed):
    source, target, truth = model.draw(generator := seeded(seed))
    started = time.perf_counter()
    ours = model.solve(GraphProblem(source.float(), target.float()), generator).mapping
    middle = time.perf_counter()
    theirs = faq(source.double().numpy(), target.double().numpy(), middle - started, seed)
    right = (ours == truth).all().item(), (theirs == truth.numpy()).all()
    return *right, middle - started, time.perf_counter() - middle


if __name__ == "__main__":
    for nodes, agreement, seeds in CASES:
        model = KnowledgeGraph(nodes=nodes, agreement=agreement)
        means = np.mean([trial(model, seed) for seed in range(seeds)], axis=0)
        outcome = "ours {0:.0%} in {2:.3f} s, FAQ {1:.0%} in {3:.3f} s".format(*means)
        print(f"n {nodes}, α {agreement}: {outcome}")
