"""What the random languages share."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

import numpy as np
import torch

from bdi.kernels.device import choose_device
from bdi.kernels.generator import seeded
from bdi.settings import Range, Settings
from umt_models.bounds import Bound

Exponent = Annotated[float, Range(0, 10, "a number from 0 to 10")]

# Columns of equal length: "samples", then each error of the estimate after that many.
Curve = dict[str, list[Any]]


@dataclass(frozen=True, kw_only=True)
class Model(Settings, ABC):
    """A random pair of languages. Source texts have frequencies of 1 / rank ** `zipf`."""

    name: ClassVar[str]
    errors: ClassVar[tuple[str, ...]] = ("text_error",)  # The theorem is about the last.

    zipf: Exponent = 0

    def simulate(self, seed: int = 0, *, device: str = "auto") -> Curve:
        """Draw the languages and some source texts, and return the error against sample size."""
        return self._simulate(seeded(seed), choose_device(device))

    @abstractmethod
    def bound(self) -> Bound | None:
        """Return the theorem that covers these settings, if one does."""

    @abstractmethod
    def _simulate(self, generator: torch.Generator, device: torch.device) -> Curve: ...


def sample_sizes(samples: int, points: int) -> list[int]:
    """Return up to `points` sizes that end at `samples` and halve towards the start."""
    return sorted(
        {max(1, round(samples * share)) for share in np.geomspace(1, 2.0 ** (1 - points), points)}
    )
