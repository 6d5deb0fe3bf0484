"""Draw the README's picture: some German words and their induced translations, in one space.

usage: python experiments/draw_sample.py docs/figures/aligned.png
"""

import io
import sys
from pathlib import Path

import numpy as np

import bdi
from bdi.embeddings.transform import fit_preprocessing
from bdi.harness.figures import drawing

WORDS = "mutter kind könig lehrer wasser wein sonne berg straße schule krieg geld musik buch"

if __name__ == "__main__":
    source, target, _ = bdi.load_sample()
    alignment = bdi.align(source, target, method="unsupervised")
    german = WORDS.split()
    french = [alignment.translate(word)[0].target for word in german]
    sides = (alignment.source, german), (alignment.target, french)
    points = np.vstack(
        [side.vectors[list(map(side.vocabulary.find, words))] for side, words in sides]
    )
    left, right = np.split(fit_preprocessing(points, ["pca:2"], None)[1], 2)
    picture = io.BytesIO()
    with drawing(picture, 8, 4.6) as axes:
        axes.set_axis_off()
        axes.set_title("German and French, aligned with no dictionary and no spelling")
        axes.plot(*np.stack([left.T, right.T], 1), color="0.8", zorder=0)
        for own, other, words, colour in ((left, right, german, "C0"), (right, left, french, "C1")):
            axes.scatter(*own.T, color=colour, s=14)
            for word, place, partner in zip(words, own, other, strict=True):
                outwards = "left" if place[0] > partner[0] else "right"
                axes.text(*place, f" {word} ", color=colour, ha=outwards, va="center", size=9)
    Path(sys.argv[1]).write_bytes(picture.getvalue())
