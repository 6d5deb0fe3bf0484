"""The paths that large vocabularies take, with their thresholds lowered to fit toys."""

import json
from dataclasses import replace

import numpy as np
import pytest
import torch

import bdi
from bdi.kernels import cells, faiss_index
from bdi.kernels.search import top_k
from bdi.runs import neighbourhoods, search
from tests import toys


@pytest.fixture(autouse=True)
def small_is_large(monkeypatch):
    monkeypatch.setattr(neighbourhoods, "_MIN_PAIRS_TO_PRUNE", 0)
    monkeypatch.setattr(faiss_index, "_MIN_KEYS", 1000)


@pytest.fixture(scope="module")
def large():
    toy = toys.planted(3000, 25, noise=0.4, shared=300)
    return toy, bdi.align(toy.source, toy.target, method="identical", rounds=1)


def fresh(alignment, **changes):
    return replace(alignment, memo={}, **changes)


def scores_of(found):
    return np.array([[candidate.score for candidate in row] for row in found])


@pytest.mark.parametrize("keys", [5, 40, 3000])
def test_a_cell_bounds_the_true_cosines_from_below(large, keys, device):
    _, run = large
    queries, keys = (
        torch.tensor(x).to(device) for x in (run.source.vectors, run.target.vectors[:keys])
    )
    gaps = top_k(queries, keys, 10).scores - cells.nearby_scores(queries, keys, 10)
    assert gaps.min() > -1e-6 and gaps.mean() < 2 / len(keys) ** 0.5


@pytest.mark.parametrize(("k", "spare"), [(1, 30), (10, 30), (2, 1), (3000, 30)])
def test_pruned_csls_is_exact(large, k, spare, monkeypatch, device):
    monkeypatch.setattr(search.Search._by_csls, "__defaults__", (spare,))
    run = fresh(large[1], device=device)
    expected = -np.sort(-toys.reference_csls(run.source.vectors, run.target.vectors)[::50])
    found = run.translator().candidates(run.source.vocabulary.words[::50], k)
    np.testing.assert_allclose(scores_of(found), expected[:, :k], atol=1e-5)
    measured = np.isfinite(run.memo["backward.neighbourhoods"]).mean()
    assert measured < 0.5 or k == 3000


def test_reranking_depends_neither_on_earlier_questions_nor_on_k(large):
    toy, run = large
    words = toy.source.words[::100]
    first = fresh(run, retrieval="rerank").translator().candidates(words, 3)
    used = fresh(run, retrieval="rerank")
    used.dictionary()
    later = [row[:3] for row in used.translator().candidates(words, 70)]
    assert [[c.target for c in row] for row in first] == [[c.target for c in row] for row in later]
    np.testing.assert_allclose(scores_of(first), scores_of(later), atol=1e-5)
    assert used.evaluate(toy.gold).p_at_1 > 0.98


def test_reranking_measures_its_first_two_and_estimates_the_rest(large, monkeypatch, device):
    monkeypatch.setattr(cells, "_CELLS_PER_KEY", 1)  # So that the floors are poor.
    rows, run = np.arange(0, 3000, 30), fresh(large[1], retrieval="rerank", device=device)
    scores, targets = run.translator().ranked(rows, 10)
    assert np.isfinite(run.memo["backward.neighbourhoods"]).mean() < 0.5
    monkeypatch.setattr(search, "_SETTLED", 20)
    true_scores, true_targets = run.translator().ranked(rows, 10)
    np.testing.assert_array_equal(targets[:, :2], true_targets[:, :2])
    np.testing.assert_allclose(scores[:, :2], true_scores[:, :2], atol=1e-6)
    errors = (scores - true_scores)[:, 5:]
    assert abs(errors.mean()) < 0.015 and errors.any()


def test_new_words_leave_old_scores_alone(large):
    toy, _ = large
    run = bdi.align(bdi.load_vectors(toy.source, max_words=2000), toy.target, method="identical")
    words = toy.source.words[1000:1200]
    wider = fresh(run).translator().extended(toy.source.words[2000:], toy.source)
    expected = scores_of(run.translator().candidates(words, 5))
    np.testing.assert_allclose(scores_of(wider.candidates(words, 5)), expected, atol=1e-5)


@pytest.mark.parametrize("retrieval", ["nn", "csls", "rerank"])
def test_faiss_mostly_agrees_with_exact_search_and_says_so(large, retrieval, caplog):
    caplog.set_level("INFO", "bdi")
    toy, run = large
    exact, rough = (fresh(run, retrieval=retrieval, index=name) for name in ("exact", "faiss"))
    exact, rough = (each.translator().candidates(toy.source.words, 1) for each in (exact, rough))
    assert np.mean([a[0].target == b[0].target for a, b in zip(exact, rough, strict=True)]) > 0.9
    assert "the index of 3,000 words finds" in caplog.text


def test_faiss_fills_lists_longer_than_it_probes(large):
    queries, keys = (torch.tensor(side.vectors) for side in (large[1].source, large[1].target))
    found = faiss_index.FaissIndex(keys, queries).top_k(queries[:2000], 1500)
    torch.testing.assert_close(found.scores, top_k(queries[:2000], keys, 1500).scores)


def test_a_run_keeps_its_index(command, files):
    line = ["align", files.source, files.target, "--out", files.out, "--index"]
    assert "exact, faiss" in command(*line, "annoy").err
    assert command(*line, "faiss").status == 0
    scored = json.loads(command("evaluate", files.out, "--gold", files.gold, "--json").out)
    assert "faiss" in scored["retrieval"] and scored["p_at_1"] > 0.98
