"""What the lossy objective's λ trades, where six source words have only four meanings.

usage: python experiments/theory/lossy_objective.py PLOT.png
"""

import io
import sys
from pathlib import Path

import numpy as np
import torch

from bdi.harness.figures import drawing
from bdi.harness.translator_error import translator_error
from bdi.kernels.generator import seeded
from umt_models import estimate
from umt_models.estimator import information_lost
from umt_models.families import WordForWord
from umt_models.priors import MarkovPrior

WEIGHTS = [0, 0.25, 0.5, 0.75, 1, 1.5, 2, 4, 8]
MEANINGS = torch.tensor([0, 1, 2, 3, 0, 1])
FAMILY = WordForWord(source_words=6, target_words=6, lossy=True)
SEEDS = 20


def language(generator):
    """Two-word texts from a chain over four of six target words, two of which have synonyms."""
    logits = 1.5 * torch.randn(7, 6, generator=generator).double()
    logits[:, 4:] -= 4  # The prior finds the other two words rare, and the source never means them.
    prior = MarkovPrior(logits[0].log_softmax(0), logits[1:].log_softmax(1))
    joint = (prior.first[:, None] + prior.next).exp()[MEANINGS][:, MEANINGS]
    shares = 1 / MEANINGS.bincount()[MEANINGS]
    drawn = torch.multinomial(
        (joint * shares * shares[:, None]).flatten(), 2000, True, generator=generator
    )
    return prior, torch.stack([drawn // 6, drawn % 6], 1)


def trial(seed):
    prior, samples = language(seeded(seed))
    texts, counts = samples.unique(dim=0, return_counts=True)
    for weight in WEIGHTS:
        found = estimate(FAMILY, prior, samples, information_weight=weight, seed=seed)
        key = FAMILY.keys(torch.tensor([found.translator]))[0]
        lost = information_lost(key[texts][None], counts.double() / len(samples))
        yield translator_error(key, MEANINGS, samples), -prior(key[samples]).mean(), lost[0]


if __name__ == "__main__":
    means, image = np.mean([list(trial(seed)) for seed in range(SEEDS)], axis=0), io.BytesIO()
    labels = ["text error", "surprise under the prior (nats)", "information lost (nats)"]
    with drawing(image) as axes:
        axes.plot(list(map(str, WEIGHTS)), means, "o-", label=labels)
        axes.set(xlabel="λ", title="The lossy objective")
        axes.legend()
    Path(sys.argv[1]).write_bytes(image.getvalue())
    for weight, row in zip(WEIGHTS, means, strict=True):
        print(
            weight,
            *(f"{label} {value:.2f}" for label, value in zip(labels, row, strict=True)),
            sep="; ",
        )
