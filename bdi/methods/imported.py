"""A map that MUSE has already learned."""

import pickle
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from bdi.errors import InputError
from bdi.files.reading import digest, open_input
from bdi.kernels.procrustes import Maps
from bdi.methods.base import Method
from bdi.problem import Workspace

_reconstruct = np.ndarray(0).__reduce__()[0]
# All that a numeric array needs. numpy 1 kept its constructor in another module.
_ARRAY_PARTS = [
    _reconstruct,
    (_reconstruct, "numpy.core.multiarray._reconstruct"),
    np.ndarray,
    np.dtype,
    np.dtypes.Float32DType,
    np.dtypes.Float64DType,
]


@dataclass(frozen=True, kw_only=True)
class Imported(Method):
    """Take the matrix from MUSE's `best_mapping.pth` at `path`, without running any code in it."""

    name = "imported"

    path: str = "best_mapping.pth"
    preprocess: tuple[str, ...] = ("none",)

    def settings(self) -> dict[str, Any]:
        """The file's content decides the result, so it belongs in the record and the cache key."""
        return super().settings() | {"sha256": digest(Path(self.path))}

    def run(self, workspace: Workspace, maps: Maps | None) -> Maps:
        with open_input(self.path) as file, torch.serialization.safe_globals(_ARRAY_PARTS):  # type: ignore[arg-type]
            try:
                matrix = torch.as_tensor(torch.load(file, "cpu", weights_only=True)).float()
            except (
                pickle.PickleError,
                struct.error,
                EOFError,
                LookupError,
                RuntimeError,
                TypeError,
                ValueError,
            ) as error:
                raise InputError.at(
                    self.path, "is not a plain saved matrix. Name MUSE's best_mapping.pth."
                ) from error
        shape = workspace.target.shape[1], workspace.source.shape[1]
        if matrix.shape != shape or not matrix.isfinite().all():
            raise InputError.at(
                self.path,
                f"is not a finite {shape[0]} × {shape[1]} matrix. Name the map for these vectors.",
            )
        workspace.stop_reason = f"took the map from {self.path}"
        return Maps.from_matrix(matrix.detach().T.to(workspace.device))
