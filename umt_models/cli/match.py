"""`umt match`."""

from itertools import islice
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import umt_models
from bdi.cli import options
from bdi.cli.terminal import FAILED, say, say_json
from bdi.harness.tables import as_text
from umt_models.cli import parameters

_SHOWN_NODES = 8


def match(
    source: Annotated[Path, Argument(metavar="SOURCE", help="Edges, one `from<TAB>to` a line.")],
    target: Annotated[Path, Argument(metavar="TARGET", help="Edges of a graph at least as large.")],
    out: Annotated[Path, Option(metavar="DIR", help="Where to write dictionary.tsv.")],
    gold: Annotated[
        Path | None, Option(metavar="FILE", help="The right pairs, to score with.")
    ] = None,
    undirected: Annotated[bool, Option("--undirected", help="Each edge goes both ways.")] = False,
    objective: parameters.Objective = "likelihood",
    solver: parameters.Solver = "auto",
    time_limit: parameters.TimeLimit = None,
    seed: options.Seed = 0,
    device: options.Device = "auto",
    overwrite: options.Overwrite = False,
    as_json: options.Json = False,
) -> None:
    """Match the nodes of two graphs by their edges alone, and say whether it beats chance."""
    from bdi.files.writing import check_output
    from bdi.harness.lexicon import as_lexicon
    from umt_models.matching import DICTIONARY, FILES

    check_output(out, FILES, overwrite=overwrite)
    answers = as_lexicon(gold) if gold else None
    settings = parameters.given(objective=objective, solver=solver, time_limit=time_limit)
    found = umt_models.match(
        source, target, undirected=undirected, gold=answers, seed=seed, device=device, **settings
    )
    found.save(out, overwrite=overwrite)
    report = found.summary() | (found.evaluate(answers) if answers else {})
    if as_json:
        say_json(report)
    else:
        say(
            "Verdict: {verdict} (edge correlation {correlation:.3f}; needs "
            "{required_correlation:.3f}; an unrelated graph reaches {control_correlation:.3f})\n"
            "{edges_kept:.1%} of source edges land on target edges.".format_map(report)
            + " No other map scores higher." * report["certified"]
        )
        entries = islice(found.entries.items(), _SHOWN_NODES)
        rows = [
            {"source": node, "target": best.target, "confidence": f"{best.score:.0%}"}
            for node, best in entries
        ]
        say(f"\n{as_text(rows)}\n")
        if answers:
            error = report["edge_error"]
            edges = "no edge has both ends in gold" if error is None else f"edge error {error:.2%}"
            say(f"Node error {report['node_error']:.2%}, {edges}")
        if not found.matched:
            say("What to try: more edges, a higher --time-limit, or --undirected.")
        say(f"Dictionary: {out / DICTIONARY}")
    if not found.matched:
        raise Exit(FAILED)
