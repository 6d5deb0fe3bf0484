import math

import numpy as np
import pytest

from bdi.kernels.generator import seeded
from umt_models import CommonNonsense, KnowledgeGraph, RandomTree, bounds


def test_graphs_have_their_density_and_agreement():
    source, target, truth = KnowledgeGraph(
        nodes=400, source_nodes=300, density=0.2, agreement=0.6
    ).draw(seeded(0))
    pairs = np.stack([source.flatten(), target[truth][:, truth].flatten()])
    assert pairs.mean(1) == pytest.approx([0.2, 0.2], abs=0.01)
    assert np.corrcoef(pairs)[0, 1] == pytest.approx(0.6, abs=0.01)


@pytest.mark.parametrize("points", [0, 1])
def test_without_agreement_the_estimate_is_a_guess(points):
    model = KnowledgeGraph(nodes=5, agreement=0, points=points)
    errors = [model.simulate(seed)["node_error"][-1] for seed in range(150)]
    assert np.mean(errors) == pytest.approx(0.8, abs=0.05)


def test_common_nonsense_follows_its_closed_form():
    model = CommonNonsense(
        plausible_texts=20_011,
        source_texts=5000,
        translators=500,
        nonsense=0.3,
        samples=30,
        validation=50,
    )
    errors = np.mean([model.simulate(seed)["text_error"] for seed in range(200)], axis=0)
    survives = 0.7 ** np.arange(1, 31)
    np.testing.assert_allclose(
        errors, 1 - (1 - (1 - survives) ** 500) / (500 * survives), atol=0.05
    )


def test_zipfian_texts_repeat_and_so_teach_less():
    def error(zipf):
        model = CommonNonsense(
            plausible_texts=9973, source_texts=500, translators=999, samples=14, zipf=zipf
        )
        return np.mean([model.simulate(seed)["text_error"][-1] for seed in range(20)])

    assert error(0) + 0.3 < error(1.5)


def test_a_bound_that_says_something_holds():
    model = CommonNonsense(plausible_texts=10**5, source_texts=10**5, translators=1000, samples=400)
    curve, bound = model.simulate(), model.bound()
    assert bound.at(400) < 0.5 < curve["text_error"][0]
    assert all(
        error <= bound.at(size)
        for size, error in zip(curve["samples"], curve["text_error"], strict=True)
    )


@pytest.mark.parametrize(
    ("bound", "samples", "expected"),
    [
        (bounds.SupervisedBound(log_translators=math.log(100)), 50, math.log(1e4) / 50),
        (bounds.GeneralBound(log_translators=math.log(100), delta=0.1), 50, math.log(1e3) / 50),
        (KnowledgeGraph(source_nodes=4).bound(), 1, 64 * math.log(6e6) / (0.64 * 0.125 * 16)),
        (
            KnowledgeGraph(nodes=1000, agreement=1).bound(),
            10,
            4 * (0.2 * (math.log(600) + 1000 * math.log(1000))) ** 0.5,
        ),
        (CommonNonsense().bound(), 100, 0.12 * math.log(6e8)),
        (CommonNonsense().bound(), 10**9, 12 * 16e-5 * math.log(6e8)),
        (bounds.LowerBound(log_translators=5, source_texts=100, nonsense=0.5), 400, 0.1),
        (RandomTree(words=32).bound(), 100, 0.16 * math.log(600 * math.factorial(32))),
    ],
)
def test_bounds_follow_their_formulas(bound, samples, expected):
    assert bound.at(samples) == pytest.approx(expected)


def test_samples_needed_is_the_least_that_suffices():
    bound = CommonNonsense().bound()
    needed = bound.samples_for(0.1)
    assert bound.at(needed) <= 0.1 < bound.at(needed - 1)
    assert bound.samples_for(0.9 * bound.floor) is None
