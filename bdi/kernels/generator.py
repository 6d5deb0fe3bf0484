"""Where random numbers come from."""

import torch

from bdi.errors import InputError


def seeded(seed: int) -> torch.Generator:
    """Return a generator of its own. It is on the CPU, so that a seed draws alike on any device."""
    if not 0 <= seed < 2**63:
        raise InputError(f"The seed is {seed}. Give a whole number from 0 to 2^63 - 1.")
    return torch.Generator().manual_seed(seed)
