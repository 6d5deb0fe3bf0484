"""Maximum likelihood against a prior (Goldwasser et al. 2023), for any finite family."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import torch
from torch import Tensor

from bdi import progress
from bdi.errors import InputError
from bdi.kernels.generator import seeded
from umt_models.families import Family
from umt_models.priors import Prior
from umt_models.randomness import pick

MAX_TRANSLATORS = 10**8

_WORDS_PER_BATCH = 1 << 21
_CACHED_BATCH = 1 << 17
_TIE = 1e-9


class Estimate(NamedTuple):
    """The chosen translator's number, its mean loss in nats, and how many were as good."""

    translator: int
    loss: float
    ties: int


def estimate(
    family: Family, prior: Prior, samples: Tensor, *, information_weight: float = 0, seed: int = 0
) -> Estimate:
    """Choose the translator whose translations of `samples` the prior finds most plausible.

    Ties are broken uniformly at random. `information_weight` is the λ of the lossy objective: it
    adds λ H(source | translation), the loss of the best back-translator. One-to-one translators
    do not need it.
    """
    if not 0 <= information_weight < math.inf:
        raise InputError(f"information_weight is {information_weight}. Give a number of 0 or more.")
    texts, frequencies = _distinct(samples)

    def loss(translations: Tensor) -> Tensor:
        surprise = -log_prior(prior, translations) @ frequencies
        if information_weight:
            surprise += information_weight * information_lost(translations, frequencies)
        return surprise

    return _least(for_each_translator(family, texts, loss), seed)


def supervised_estimate(
    family: Family, samples: Tensor, translations: Tensor, *, seed: int = 0
) -> Estimate:
    """Choose the translator that gets most of the given `translations` right (Theorem J.1)."""
    losses = for_each_translator(
        family, samples, lambda ours: differs(ours, translations).double().mean(1)
    )
    return _least(losses, seed)


def lifetimes(family: Family, prior: Prior, samples: Tensor) -> Tensor:
    """Return how many of the `samples` each translator gets through before the prior rules it out.

    Under a uniform prior, the estimate from the first m is any translator that lasts m.
    """
    _check_size(family)
    lasted = torch.full((family.size,), len(samples), device=samples.device)
    alive = torch.arange(family.size, device=samples.device)
    for number, sample in enumerate(samples):
        batches = (family.translate(batch, sample[None]) for batch in alive.split(_CACHED_BATCH))
        ruled_out = torch.cat([log_prior(prior, batch)[:, 0].isneginf() for batch in batches])
        if ruled_out.any():
            lasted[alive[ruled_out]], alive = number, alive[~ruled_out]
    return lasted


def for_each_translator(
    family: Family, texts: Tensor, measure: Callable[[Tensor], Tensor]
) -> Tensor:
    """Apply `measure` to batches of translations (t, m, ...), and return one value a translator."""
    _check_size(family)
    return torch.cat([measure(family.translate(batch, texts)) for batch in _batches(family, texts)])


def log_prior(prior: Prior, translations: Tensor) -> Tensor:
    """Score translations (t, m, ...) as (t, m)."""
    scores = prior(translations.flatten(0, 1)).double()
    if (
        scores.shape != (translations.shape[0] * translations.shape[1],)
        or not (scores < math.inf).all()
    ):
        raise InputError("The prior must give each text one log probability: a number or -inf.")
    return scores.view(translations.shape[:2])


def differs(translations: Tensor, reference: Tensor) -> Tensor:
    """Tell which translations (t, m, ...) are not the `reference` (m, ...), as (t, m)."""
    return (translations != reference).reshape(*translations.shape[:2], -1).any(2)


def information_lost(translations: Tensor, frequencies: Tensor) -> Tensor:
    """Return H(source | translation) for translations (t, m, ...) of m distinct texts."""
    count, texts = translations.shape[:2]
    groups = torch.arange(count, device=translations.device).repeat_interleave(texts)
    for words in translations.reshape(count * texts, -1).T:
        distinct, codes = words.unique(return_inverse=True)
        groups = (groups * len(distinct) + codes).unique(return_inverse=True)[1]
    merged = groups.bincount(frequencies.repeat(count))[groups].view(count, texts)
    return (merged / frequencies).log() @ frequencies


def _distinct(samples: Tensor) -> tuple[Tensor, Tensor]:
    if not len(samples):
        raise InputError("There are no samples. Give at least one source text.")
    texts, counts = samples.unique(dim=0, return_counts=True)
    return texts, counts.double() / len(samples)


def _batches(family: Family, texts: Tensor) -> Iterator[Tensor]:
    size = max(1, _WORDS_PER_BATCH // max(texts.numel(), 1))
    for start in progress.track(range(0, family.size, size), "Trying every translator"):
        yield torch.arange(start, min(start + size, family.size), device=texts.device)


def _least(losses: Tensor, seed: int) -> Estimate:
    least = float(losses.min())
    # Sums of the same terms in another order differ in their last bits.
    tied = (losses <= least + _TIE * max(1, abs(least))).nonzero()[:, 0]
    return Estimate(int(tied[pick(len(tied), seeded(seed))]), least, len(tied))


def _check_size(family: Family) -> None:
    if not 1 <= family.size <= MAX_TRANSLATORS:
        raise InputError(
            f"The family must have from 1 to {MAX_TRANSLATORS:,} translators for all to be tried. "
            "Use a smaller one, or a solver for its structure."
        )
