"""Running a comparison."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from bdi.comparison.plan import LanguagePair, Trial, plan_trials
from bdi.comparison.report import render_report
from bdi.comparison.standings import overview, standings
from bdi.comparison.trial import load_pair, run_trial
from bdi.files.pairs import read_pairs
from bdi.files.reading import AnyPath, digest
from bdi.harness import tables
from bdi.harness.grid import blaming, read_grid
from bdi.harness.lexicon import as_lexicon
from bdi.harness.runner import run_jobs
from bdi.harness.store import Job, Record, ResultStore
from bdi.kernels.device import worker_devices
from bdi.resources.download import fetch

REPORTS = ("report.html", "results.md", "results.tex", "results.csv")

_SCORE_COLUMNS = (
    "p_at_1",
    "p_at_5",
    "p_at_10",
    "mrr",
    "p_at_1_non_identical",
    "coverage",
    "retrieval",
)


@dataclass(frozen=True)
class Comparison:
    """`runs` has a row for each run, and `summary` one for each pair and method.

    Where there are several pairs, `overview` has a row for each method and a column for each pair.
    """

    runs: list[dict[str, Any]]
    summary: list[dict[str, str]]
    overview: list[dict[str, str]]

    def rendered(self, render: Callable[[tables.Rows], str]) -> str:
        """Return the summary and the overview, as `render` writes tables."""
        return "\n\n".join(render(rows).rstrip() for rows in (self.summary, self.overview) if rows)

    def __repr__(self) -> str:
        return self.rendered(tables.as_text)


def compare(
    grid: AnyPath | Mapping[str, Any],
    out: AnyPath,
    *,
    data: AnyPath | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    device: str = "auto",
) -> Comparison:
    """Run what is missing of a grid of pairs × methods × seeds, and write the reports to `out`.

    `grid` is a TOML file or its content. Its paths are relative to `data`, or else to the file.
    """
    if isinstance(grid, Mapping):
        trials = plan_trials(grid, Path(data or "."))
    else:
        table = read_grid(grid)
        with blaming(grid):
            trials = plan_trials(table, Path(data or Path(grid).parent))
    digest_once, devices = cache(digest), worker_devices(device, workers)
    store = ResultStore(Path(out), reports=REPORTS)
    for name in dict.fromkeys(name for trial in trials for name in trial.pair.downloads):
        fetch(name)
    jobs = [
        _job(trial, {role: digest_once(path) for role, path in trial.pair.files.items()})
        for trial in trials
    ]
    unfinished = (job.arguments for job in jobs if job not in store)
    for pair, content in {trial.pair: content for trial, content in unfinished}.items():
        _check(pair, content)
    results = list(
        zip(trials, run_jobs(jobs, store, devices=devices, scheduler=scheduler), strict=True)
    )
    load_pair.cache_clear()

    ranked = standings(results)
    summary = [
        {"pair": pair.name, **each.summary(ranking[0])}
        for pair, ranking in ranked.items()
        for each in ranking
    ]
    labels = list(dict.fromkeys(trial.entrant.label for trial in trials))
    runs = [_row(trial, record) for trial, record in results]
    comparison = Comparison(runs, summary, overview(ranked, labels) if len(ranked) > 1 else [])
    reports = (
        render_report(ranked),
        comparison.rendered(tables.as_markdown) + "\n",
        comparison.rendered(tables.as_latex) + "\n",
        tables.as_csv(runs),
    )
    store.write_reports([report.encode() for report in reports])
    return comparison


def _job(trial: Trial, digests: dict[str, str]) -> Job:
    entrant = trial.entrant
    unused = {"tags", "seed_dictionary"} if entrant.seed_pairs == 0 else {"tags"}
    identity = {
        "data": {role: digests[role] for role in digests if role not in unused},
        "max_words": trial.pair.max_words,
        "method": entrant.method.name,
        "settings": entrant.method.settings(),
        "seed_pairs": entrant.seed_pairs,
        # Where the seed changes nothing, all seeds share one run.
        "seed": trial.seed if entrant.method.is_random or entrant.seed_pairs else 0,
    }
    return Job(run_trial, (trial, digests["source"] + digests["target"]), identity)


def _check(pair: LanguagePair, content: str) -> None:
    source, target = load_pair(pair, content)
    for path in filter(None, (pair.gold, pair.seed_dictionary)):
        as_lexicon(path).check(source.vocabulary, target.vocabulary)
    if pair.tags:
        read_pairs(pair.tags)


def _row(trial: Trial, record: Record) -> dict[str, Any]:
    scores = record.get("scores", {})
    return {
        "pair": trial.pair.name,
        "method": trial.entrant.label,
        "seed": trial.seed,
        **{name: scores.get(name) for name in _SCORE_COLUMNS},
        **{
            name: record.get(name)
            for name in ("verdict", "margin_ratio", "seconds", "stop_reason", "error")
        },
    }
