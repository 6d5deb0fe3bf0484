"""A rough search that compares each query only with the keys in its own region of the space."""

import torch
from torch import Tensor
from torch.nn.functional import normalize

from bdi.kernels.accumulate import add_rows
from bdi.kernels.search import FlatIndex, top_k

_CELLS_PER_KEY = 5
_SAMPLES_PER_CELL = 35
_ROUNDS = 2


def nearby_scores(queries: Tensor, keys: Tensor, k: int) -> Tensor:
    """Return each query's `k` best cosines in its cell, as (queries, k), best first.

    They are lower bounds on those of `top_k`, and close ones, at a fiftieth of the work.
    """
    centres = _centres(keys)
    index = FlatIndex(centres)
    members, visitors = (
        _by_cell(index.top_k(rows, cells).indices, len(centres))
        for rows, cells in ((keys, _CELLS_PER_KEY), (queries, 1))
    )
    scores = queries.new_empty(len(queries), min(k, len(keys)))
    for own, asking in zip(members, visitors, strict=True):
        if len(asking):
            cell = keys[own] if len(own) >= k else keys
            scores[asking] = top_k(queries[asking], cell, k).scores
    return scores


def _centres(keys: Tensor) -> Tensor:
    size = round(len(keys) ** 0.5)  # Finding a cell then costs about as much as searching it.
    centres, sample = keys[::size], keys[:: max(1, size // _SAMPLES_PER_CELL)]
    for _ in range(_ROUNDS):
        nearest = top_k(sample, centres, 1).indices[:, 0]
        centres = normalize(add_rows(centres.clone(), nearest, sample))
    return centres


def _by_cell(cells: Tensor, count: int) -> tuple[Tensor, ...]:
    """List the rows of `cells` (rows, cells a row) that name each cell."""
    sizes = torch.bincount(cells.flatten(), minlength=count).tolist()
    return (cells.flatten().argsort(stable=True) // cells.shape[1]).split(sizes)
