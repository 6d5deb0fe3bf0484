import csv
import json
from functools import partial
from pathlib import Path

import networkx
import pytest

import umt_models
from bdi.files.pairs import read_pairs
from bdi.kernels.generator import seeded
from tests.toys import write_pairs


def write_graphs(folder, **settings):
    source, target, truth = umt_models.KnowledgeGraph(**settings).draw(seeded(0))
    for name, graph, prefix in (("source", source, "node"), ("target", target, "t")):
        write_pairs(
            folder / f"{name}.tsv",
            [(f"{prefix}{i}", f"{prefix}{j}") for i, j in graph.nonzero().tolist()],
        )
    gold = [(f"node{node}", f"t{image}") for node, image in enumerate(truth.tolist())]
    return folder / "source.tsv", folder / "target.tsv", write_pairs(folder / "gold.tsv", gold)


def test_match_recovers_a_graph_without_knowing_its_agreement(umt, tmp_path):
    source, target, gold = write_graphs(tmp_path, nodes=60, source_nodes=50, agreement=0.7)
    result = umt("match", source, target, "--out", tmp_path / "out", "--gold", gold, "--json")
    report = json.loads(result.out)
    assert (result.status, report["node_error"], report["edge_error"], report["p_at_1"]) == (
        0,
        0,
        0,
        1,
    )
    assert sorted(read_pairs(tmp_path / "out" / "dictionary.tsv")) == sorted(read_pairs(gold))
    assert "already holds" in umt("match", source, target, "--out", tmp_path / "out").err


def test_gold_that_covers_no_edge_gives_no_edge_error(umt, tmp_path):
    source, target, gold = write_graphs(tmp_path, nodes=8)
    edges = read_pairs(source)
    write_pairs(gold, [pair for pair in read_pairs(gold) if (pair[0], pair[0]) not in edges][:1])
    result = umt("match", source, target, "--out", tmp_path / "out", "--gold", gold)
    assert "no edge has both ends in gold" in result.out


def test_match_exits_with_3_at_chance(umt, tmp_path):
    source, target, _ = write_graphs(tmp_path, nodes=40, agreement=0)
    result = umt("match", source, target, "--out", tmp_path / "out", "--time-limit", 1)
    rows = (tmp_path / "out" / "dictionary.tsv").read_text().splitlines()[1:]
    assert result.status == 3 and "Verdict: failed" in result.out
    assert max(float(row.split("\t")[2]) for row in rows) < 0.05


@pytest.mark.parametrize(
    "make",
    [partial(networkx.barabasi_albert_graph, 100, 5), partial(networkx.gnp_random_graph, 60, 0.3)],
)
def test_hubs_and_symmetry_neither_fool_nor_stop_it(make):
    edges, other = (list(make(seed=seed).edges) for seed in (1, 2))
    assert not umt_models.match(edges, other, undirected=True, attempts=5).matched
    found = umt_models.match(edges[::-1][: len(edges) * 19 // 20], edges, undirected=True)
    assert found.matched
    assert found.evaluate({node: node for node in found.entries})["node_error"] < 0.1


def test_nodes_that_cannot_be_told_apart_get_half_the_confidence(tmp_path):
    source, _, _ = write_graphs(tmp_path, nodes=40)
    edges = [*read_pairs(source), *((twin, f"node{n}") for twin in "ab" for n in range(15))]
    entries = umt_models.match(edges, edges).entries
    assert entries["a"].score == pytest.approx(0.5, abs=0.1) and entries["node0"].score > 0.95


def test_an_edge_that_looks_like_a_header_is_kept(tmp_path):
    edges = [("node1", "node2"), ("node2", "node3")]
    assert read_pairs(write_pairs(tmp_path / "a.tsv", edges), items_recur=True) == edges
    assert (
        read_pairs(write_pairs(tmp_path / "b.tsv", [("from", "to"), *edges]), items_recur=True)
        == edges
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("simulate knowledge-graph --n 5 --r 6", "more nodes"),
        ("simulate knowledge-graph --alpha 1.5", "from 0 to 1"),
        ("simulate knowledge-graph --p 0", "between 0 and 1"),
        ("simulate knowledge-graph --n 2 --p 1e-9", "empty"),
        ("simulate knowledge-graph --n 25 --alpha 0 --solver exact", "exact search would visit"),
        ("simulate knowledge-graph --n 500 --solver exact", "up to 40 nodes"),
        ("simulate knowledge-graph --n 9000000", "GB of memory"),
        ("simulate common-nonsense --alpha 1", "below 1"),
        ("simulate random-tree --words 8", "words / 4"),
        ("simulate random-tree --depth 40", "leaves"),
        ("bound common-nonsense --alpha 0.8 --translators 9 --source-texts 9", "at most 0.5"),
        ("bound knowledge-graph --n 10", "Give --alpha"),
        ("match empty.tsv empty.tsv --out out", "empty.tsv: holds no pairs"),
    ],
)
def test_impossible_parameters_are_refused(umt, tmp_path, monkeypatch, line, message):
    monkeypatch.chdir(tmp_path)
    Path("empty.tsv").touch()
    result = umt(*line.split())
    assert result.status == 2 and message in result.err


def test_bound_answers_how_many_samples_or_that_it_is_vacuous(umt):
    assert "for 0.1: 93\n" in umt("bound", "supervised", "--translators", 100).out
    assert "vacuous" in umt("bound", "3.2", "--n", 1000, "--alpha", 0.8).out


def test_simulate_and_demo_report_errors(umt, tmp_path):
    report = json.loads(
        umt(
            "simulate",
            "knowledge-graph",
            "--n",
            8,
            "--alpha",
            1,
            "--points",
            0,
            "--json",
            "--out",
            tmp_path,
        ).out
    )
    assert report["curve"]["node_error"][0] > 0.5 and report["node_error"] == 0
    assert (tmp_path / "error.png").read_bytes().startswith(b"\x89PNG")
    demo = umt("demo").out
    assert demo.count(" 0.00%") == 6 and "but jonah rose up" in demo


def test_sweep_runs_once_and_refuses_a_misspelt_key(umt, tmp_path):
    grid, out = tmp_path / "grid.toml", tmp_path / "out"
    grid.write_text(
        'model = "knowledge-graph"\nseeds = 3\n[settings]\nnodes = 20\nagreement = [0.8, 1]'
    )
    assert umt("sweep", grid, "--out", out, "--workers", 1).status == 0
    rows = list(csv.DictReader((out / "results.csv").read_text().splitlines()))
    assert [(row["agreement"], row["node_error"]) for row in rows] == [("0.8", "0.0")] * 3 + [
        ("1.0", "0.0")
    ] * 3
    assert "store: 6" in umt("sweep", grid, "--out", out).err
    grid.write_text(grid.read_text().replace("nodes", "nods"))
    assert "grid.toml: KnowledgeGraph has no setting 'nods'" in umt("sweep", grid, "--out", out).err
