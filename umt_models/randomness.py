"""Random draws. They are made on the CPU, so that a seed gives the same language on any device."""

import torch
from torch import Tensor

from bdi.errors import InputError

MAX_SAMPLES = 10**8


def zipf_frequencies(count: int, exponent: float, generator: torch.Generator) -> Tensor:
    """Give `count` texts frequencies of 1 / rank ** exponent, in random order. 0 is uniform."""
    weights = (torch.randperm(count, generator=generator) + 1).double() ** -exponent
    return weights / weights.sum()


def pick(count: int, generator: torch.Generator) -> int:
    """Draw one of `count` numbers."""
    return int(torch.randint(count, (), generator=generator))


def draw_texts(
    frequencies: Tensor, count: int, generator: torch.Generator, *, replacement: bool = True
) -> Tensor:
    """Draw `count` texts' numbers, or every one if there are fewer and none may repeat."""
    if count > MAX_SAMPLES:
        raise InputError(
            f"{count:,} samples are more than the limit of {MAX_SAMPLES:,}. Use fewer."
        )
    # torch.multinomial takes at most 2^24 categories.
    if replacement:
        chances = torch.rand(count, dtype=torch.float64, generator=generator)
        return torch.searchsorted(frequencies.cumsum(0), chances).clamp_(max=len(frequencies) - 1)
    return (
        torch.empty_like(frequencies).exponential_(generator=generator) / frequencies
    ).argsort()[:count]
