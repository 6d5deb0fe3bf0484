"""What every method shares: preprocessing before its steps, and a verdict after them."""

import math
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

import numpy as np
import torch

from bdi.diagnostics.advice import advise
from bdi.diagnostics.control import judge
from bdi.embeddings.transform import (
    UNIT,
    Operation,
    Transform,
    expand_preprocessing,
    fit_preprocessing,
)
from bdi.errors import InputError
from bdi.kernels.csls import Pairs
from bdi.kernels.device import choose_device
from bdi.kernels.generator import seeded
from bdi.kernels.procrustes import Maps
from bdi.memory import check_memory
from bdi.methods.row_order import arrange
from bdi.problem import Problem, Workspace
from bdi.runs.alignment import Alignment
from bdi.runs.space import Space
from bdi.settings import Seconds
from bdi.steps.base import Step
from bdi.steps.fixed_target import FixTarget

_WORKING_COPIES = 2
_WORDS_FOR_THE_MEAN = 20_000

Transforms = tuple[Transform, Transform]


@dataclass(frozen=True, kw_only=True)
class Method(Step):
    """A way to align two languages. Its fields are its settings.

    `preprocess` names the steps fitted to each language first. `time_limit` bounds, in seconds,
    the search for a start. `fixed_target` leaves the target vectors exactly as they are.
    """

    name: ClassVar[str]
    takes_dictionary: ClassVar[bool] = False
    reads_spelling: ClassVar[bool] = True
    is_random: ClassVar[bool] = True
    preprocessing_words: ClassVar[int | None] = None

    preprocess: tuple[str, ...] = ("unit", "center", "unit")
    time_limit: Seconds = math.inf
    fixed_target: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        steps = expand_preprocessing(self.preprocess)
        if self.fixed_target and any(step.startswith("pca") for step in steps):
            raise InputError("PCA would move a fixed target. Leave out one or the other.")

    @property
    def retrieval(self) -> str:
        """How the result ranks translations, unless its user asks otherwise."""
        return "csls"

    def fit(
        self,
        problem: Problem,
        *,
        seed: int = 0,
        device: str = "auto",
        checkpoints: Path | None = None,
    ) -> Alignment:
        """Align the problem's languages, and judge the result.

        Long training keeps its state in the folder `checkpoints`, and resumes from it.
        """
        workspace, preprocessing = self.prepare(problem, seed, device)
        workspace.checkpoints = checkpoints
        maps = self.run(workspace, None)
        if self.fixed_target:
            maps = FixTarget().refine(workspace, maps)
        verdict = judge(workspace, maps)
        advice = advise(
            workspace.problem, self.name, aligned=verdict.aligned, timed_out=workspace.out_of_time
        )
        seed_words = [
            workspace.problem.source.words[row] for row in workspace.trusted.source.tolist()
        ]
        stop_reason, measures, trace = workspace.stop_reason, workspace.measures, workspace.trace
        del workspace  # Its vectors are as large as those about to be made.
        source, target = self._transforms(problem, preprocessing, maps)
        return Alignment(
            source=Space.of(problem.source, source),
            target=Space.of(problem.target, target),
            verdict=replace(verdict, advice=advice),
            method=self.name,
            settings=self.settings(),
            retrieval=self.retrieval,
            seed=seed,
            seed_words=tuple(dict.fromkeys(seed_words)),
            stop_reason=stop_reason,
            measures=measures,
            trace=tuple(trace),
            device=device,
        )

    def _check(self, problem: Problem) -> None:
        if problem.seed_dictionary and not self.takes_dictionary:
            raise InputError(
                f"The method {self.name} uses no seed dictionary. "
                "Leave out --seed-dict, or use the method auto."
            )
        size = problem.source.vectors.nbytes + problem.target.vectors.nbytes
        check_memory(_WORKING_COPIES * size, "Aligning these vectors")

    def prepare(self, problem: Problem, seed: int, device: str) -> tuple[Workspace, Transforms]:
        """Check and preprocess `problem`. Return it ready for steps, and what was done to it."""
        self._check(problem)
        place, generator = choose_device(device), seeded(seed)
        problem = arrange(problem, read_spelling=self.reads_spelling)
        known = []
        if problem.seed_dictionary:
            known = problem.seed_dictionary.rows(
                problem.source.vocabulary, problem.target.vocabulary
            )
        (source_transform, source), (target_transform, target) = (
            fit_preprocessing(side.vectors, self.preprocess, self.preprocessing_words)
            for side in (problem.source, problem.target)
        )
        workspace = Workspace(
            problem,
            torch.from_numpy(source).to(place),
            torch.from_numpy(target).to(place),
            trusted=Pairs.from_rows(known, place),
            generator=generator,
            deadline=time.monotonic() + self.time_limit,
        )
        return workspace, (source_transform, target_transform)

    def _transforms(self, problem: Problem, preprocessing: Transforms, maps: Maps) -> Transforms:
        source, target = (
            before.then(Operation("multiply", matrix.contiguous().cpu().numpy()), UNIT)
            for before, matrix in zip(preprocessing, maps, strict=True)
        )
        if not self.fixed_target:
            return source, target
        if any(operation.kind == "subtract" for operation in target.operations):
            # The source landed on the centred target, so it takes on the mean that was removed.
            mean = UNIT.apply(problem.target.vectors[:_WORDS_FOR_THE_MEAN]).mean(0)
            radius = np.sqrt(max(1 - mean @ mean, 1e-6), dtype=np.float32)
            source = source.then(Operation("subtract", -mean / radius), UNIT)
        return source, Transform()
