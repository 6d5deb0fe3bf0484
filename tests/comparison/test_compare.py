import csv
from pathlib import Path

import pytest
import torch

import bdi
from bdi.comparison.plan import plan_trials
from bdi.methods import METHODS
from tests import toys

GRID = """
seeds = 2

[[pairs]]
name = "<script>toy"
source = "source.vec"
target = "target.vec"
gold = "gold.txt"
seed_dictionary = "seeds.txt"
tags = "tags.txt"

[[methods]]
name = "procrustes"
settings.rounds = [0, 1]

[[methods]]
name = "rcsls"
label = "=1+1"
seed_pairs = 0
"""


@pytest.fixture
def grid(files, toy, tmp_path):
    toys.write_pairs(tmp_path / "seeds.txt", toy.gold[:100])
    toys.write_pairs(tmp_path / "tags.txt", [("s200", "<i>noun")])
    (tmp_path / "grid.toml").write_text(GRID)
    return tmp_path / "grid.toml"


def rows(folder):
    return list(csv.DictReader((folder / "results.csv").read_text().splitlines()))


def test_one_pair_resumes_until_its_data_changes(command, files):
    line = ["compare", files.source, files.target, "--gold", files.gold, "--out", files.out]
    line += ["--methods", "identical, identical+self-learning", "--seeds", 2, "--workers", 1]
    assert "2 of 2" in command(*line).out
    found = [(row["method"], row["seed"], row["p_at_1"]) for row in rows(files.out)]
    assert found == [
        (m, seed, "1.0") for m in ("identical", "identical+self-learning") for seed in "01"
    ]
    assert "Running" not in command(*line).err
    files.source.write_text(files.source.read_text().replace("s599 ", "other "))
    assert "Running" in command(*line).err


def test_an_imported_map_is_found_beside_its_grid_and_never_stale(grid, files, toy):
    pair = GRID.partition("[[methods]]")[0]
    grid.write_text(pair + '[[methods]]\nname = "imported"\nsettings.path = "best_mapping.pth"')
    run = bdi.align(toy.source, toy.target, method="identical", preprocess="none")
    (path,) = run.export(grid.parent, "muse")
    assert bdi.compare(grid, files.out, workers=1).runs[0]["p_at_1"] > 0.9
    torch.save(torch.eye(toy.source.dimension), path)
    assert bdi.compare(grid, files.out, workers=1).runs[0]["p_at_1"] < 0.1


def test_a_grid_reports_failures_and_keeps_words_as_text(grid, files):
    result = bdi.compare(grid, files.out, workers=2)
    assert [row["method"] for row in result.summary] == [
        "procrustes rounds=0",
        "procrustes rounds=1",
        "=1+1",
    ]
    assert (
        rows(files.out)[-1]["method"] == "'=1+1"
        and "seed dictionary" in rows(files.out)[-1]["error"]
    )
    page = (files.out / "report.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;toy" in page and "&lt;i&gt;noun" in page
    assert "<script" not in page and 'src="http' not in page


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("seeds = 2", "seads = 2", "grid.toml: the grid has the unknown key 'seads'. Use seeds"),
        ("settings.rounds", "settings.round", "no setting 'round'"),
        ("[0, 1]", "[]", "0 runs"),
        ("[0, 1]", "[1, 1]", "Two entries"),
        ('"gold.txt"', '"missing.txt"', "missing.txt: no such file"),
        ('"target.vec"', '"gold.txt"', "gold.txt, line 1"),
        ('"rcsls"', "rcsls", "not valid TOML"),
    ],
)
def test_a_bad_grid_is_refused_before_any_run(command, grid, files, old, new, message):
    grid.write_text(GRID.replace(old, new))
    result = command("compare", grid, "--out", files.out)
    assert result.status == 2 and message in result.err
    assert not list(files.out.glob("store/*"))


def test_several_pairs_get_an_overview_and_seeds_share_a_run_that_ignores_them(files, tmp_path):
    other = toys.write_vectors(tmp_path / "other.vec", toys.unrelated().target)
    pairs = [
        {"source": files.source, "target": target, "gold": files.gold}
        for target in (files.target, other)
    ]
    methods = [
        {"name": "gromov", "label": "gromov", "settings": {"epsilon": 5e-3}},
        {"name": "vecmap", "label": "vecmap", "settings": {"patience": 1}, "seeds": 2},
    ]
    result = bdi.compare({"pairs": pairs, "methods": methods, "seeds": 3}, files.out, workers=1)
    assert (len(result.runs), len(list(files.out.glob("store/*.json")))) == (10, 6)
    gromov = result.overview[0]
    assert float(gromov["source-target"]) > 95 and float(gromov["source-other"]) < 5
    assert float(gromov["mean"]) == pytest.approx(50, abs=3) and gromov["aligned"] == "3 of 6"
    assert "| method | source-target | source-other |" in (files.out / "results.md").read_text()


@pytest.mark.parametrize("name", [name for name, each in METHODS.items() if not each.is_random])
def test_a_method_that_is_not_random_ignores_its_seed(name, toy):
    known = toy.gold[:100] if METHODS[name].takes_dictionary else None
    options = {"epsilon": 5e-3} if name == "gromov" else {}
    first, second = (
        bdi.align(toy.source, toy.target, method=name, seed_dictionary=known, seed=seed, **options)
        for seed in range(2)
    )
    assert (first.source.vectors == second.source.vectors).all()


def test_planned_paths_do_not_depend_on_where_a_worker_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    grid = {"pairs": {"source": "a.vec", "target": "b.vec", "gold": "c.txt"}, "methods": "auto"}
    (trial,) = plan_trials(grid, Path())
    assert trial.pair.gold == tmp_path / "c.txt"
