"""What a comparison will run, read from a grid and checked before anything starts."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from bdi.errors import InputError
from bdi.harness.grid import check_keys, check_run_count, combinations, listed
from bdi.methods import Imported, Method, find_method
from bdi.resources.download import cached_path
from bdi.settings import Count, CountOrZero, convert

_REQUIRED_FILES = ("source", "target", "gold")
_OPTIONAL_FILES = ("seed_dictionary", "tags")
_FETCH = "fetch:"


@dataclass(frozen=True)
class LanguagePair:
    """The files of one pair. `downloads` names those that have to be fetched first."""

    name: str
    max_words: int | None
    source: Path
    target: Path
    gold: Path
    seed_dictionary: Path | None = None
    tags: Path | None = None
    downloads: tuple[str, ...] = ()

    @property
    def files(self) -> dict[str, Path]:
        named = {role: getattr(self, role) for role in _REQUIRED_FILES + _OPTIONAL_FILES}
        return {role: path for role, path in named.items() if path}


@dataclass(frozen=True)
class Entrant:
    """A method under a label. It gets `seed_pairs` pairs of the dictionary, or all if None."""

    label: str
    method: Method
    seed_pairs: int | None
    seeds: int


@dataclass(frozen=True)
class Trial:
    """One run."""

    pair: LanguagePair
    entrant: Entrant
    seed: int


def plan_trials(grid: Mapping[str, Any], folder: Path) -> list[Trial]:
    """Expand `grid`, whose paths are relative to `folder`."""
    check_keys(grid, "the grid", required=["pairs", "methods"], optional=["seeds"])
    pairs = [_pair(table, folder) for table in listed(grid["pairs"])]
    seeds = grid.get("seeds", 1)
    tables = listed(grid["methods"])
    entrants = [each for table in tables for each in _entrants(table, seeds, folder)]
    check_run_count(len(pairs) * sum(entrant.seeds for entrant in entrants))
    for kind, names in (
        ("name", [pair.name for pair in pairs]),
        ("label", [each.label for each in entrants]),
    ):
        if len(set(names)) < len(names):
            raise InputError(
                f"Two entries are called {max(names, key=names.count)}. Give each its own {kind}."
            )
    return [
        Trial(pair, entrant, seed)
        for pair in pairs
        for entrant in entrants
        for seed in range(entrant.seeds)
    ]


def _pair(table: Any, folder: Path) -> LanguagePair:
    check_keys(
        table, "a pair", required=_REQUIRED_FILES, optional=["name", "max_words", *_OPTIONAL_FILES]
    )
    given = {
        role: str(table[role]) for role in _REQUIRED_FILES + _OPTIONAL_FILES if table.get(role)
    }
    downloads = {
        role: text.removeprefix(_FETCH) for role, text in given.items() if text.startswith(_FETCH)
    }
    files = {role: _located(text, folder) for role, text in given.items()}
    files |= {role: cached_path(name) for role, name in downloads.items()}
    if not all(role in files for role in _REQUIRED_FILES):
        raise InputError("A pair has an empty path. Name its source, target and gold files.")
    name = table.get("name") or "-".join(
        downloads.get(role) or files[role].name.split(".")[0] for role in ("source", "target")
    )
    max_words = table.get("max_words")
    max_words = None if max_words is None else convert("max_words", max_words, Count)
    return LanguagePair(str(name), max_words, downloads=tuple(downloads.values()), **files)


def _entrants(table: Any, seeds: Any, folder: Path) -> Iterator[Entrant]:
    table = {"name": table} if isinstance(table, str) else table
    check_keys(
        table, "a method", required=["name"], optional=["label", "settings", "seed_pairs", "seeds"]
    )
    seeds = convert("seeds", table.get("seeds", seeds), Count)
    method, choices = (
        find_method(str(table["name"]).strip()),
        combinations(table.get("settings", {})),
    )
    seed_pairs = table.get("seed_pairs", None if method.takes_dictionary else 0)
    seed_pairs = None if seed_pairs is None else convert("seed_pairs", seed_pairs, CountOrZero)
    for settings in choices:
        varied = [
            name
            for name in settings
            if "label" not in table or any(other[name] != settings[name] for other in choices)
        ]
        label = " ".join(
            [
                str(table.get("label", table["name"])).strip(),
                *(f"{name}={settings[name]}" for name in varied),
            ]
        )
        chosen = method.changed(settings)
        if isinstance(chosen, Imported):
            chosen = replace(chosen, path=str(_located(chosen.path, folder)))
        yield Entrant(label, chosen, seed_pairs, seeds)


def _located(path: str, folder: Path) -> Path:
    """Workers may be in another folder: on a cluster, or when they outlive a change of ours."""
    return folder.absolute() / Path(path).expanduser()
