"""Working through a vocabulary in pieces."""

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.int64]

_ROWS_PER_BLOCK = 20_000


def in_blocks(rows: Rows) -> list[Rows]:
    """Split `rows` so that what is held for each stays small."""
    return np.split(rows, range(_ROWS_PER_BLOCK, len(rows), _ROWS_PER_BLOCK))
