import random
import textwrap
from collections import Counter

import numpy as np
import pytest

import bdi
import umt_models
from bdi import InputError
from tests import toys
from tests.toy_texts import enciphered, lines, markov_text
from umt_models.sample import MESSAGE

PLAIN, PRIOR = markov_text(40_000, 1), lines(markov_text(40_000, 2))


@pytest.fixture(scope="module")
def cipher():
    return umt_models.load_sample()


def test_a_real_letter_cipher_is_cracked_and_keeps_its_spaces(cipher, device):
    result = umt_models.decipher(cipher.text, cipher.prior, unit="letter", device=device)
    plain, summary = MESSAGE.read_text(), result.summary
    assert result.deciphered and result.evaluate(cipher.key)["token_error"] < 0.01
    assert np.mean([a == b for a, b in zip(result.translation(), plain, strict=True)]) > 0.99
    assert summary["shuffled"] + 3 < summary["plausibility"] < summary["held_out"]


def test_groups_of_five_are_not_taken_for_words(cipher):
    groups = textwrap.wrap("".join("".join(cipher.text).split()), 5)
    result = umt_models.decipher(lines(groups), cipher.prior, unit="letter")
    assert result.deciphered and result.evaluate(cipher.key)["token_error"] < 0.02


def test_a_word_cipher_is_cracked(device):
    text, key = enciphered(PLAIN)
    result = umt_models.decipher(lines(text), PRIOR, device=device)
    assert result.deciphered and result.evaluate(key)["token_error"] < 0.01


@pytest.mark.parametrize("words", [30, 300])
def test_many_symbols_may_share_a_meaning(words, device):
    text, key = enciphered(markov_text(60_000, 1, words), forms=2)
    prior = lines(markov_text(40_000, 2, words))
    result = umt_models.decipher(lines(text), prior, many_to_one=True, device=device)
    assert result.evaluate(key)["token_error"] < 0.05
    with pytest.raises(InputError, match="--many-to-one"):
        umt_models.decipher(lines(text), prior)


def test_shuffled_text_fails_and_its_entries_are_doubted():
    text, _ = enciphered(random.Random(0).sample(PLAIN, len(PLAIN)))
    result = umt_models.decipher(lines(text), PRIOR)
    assert result.summary["verdict"] == "failed"
    assert max(entry.score for entry in result.translator.key.values()) < 0.1


def test_words_that_the_prior_may_lack_are_doubted():
    text, key = enciphered(markov_text(8000, 1, 2000))
    result = umt_models.decipher(lines(text), lines(markov_text(9000, 2, 2000)))
    once = [word for word, count in Counter(text).items() if count == 1]
    found = [(word, result.translator.key[word]) for word in once if word in result.translator.key]
    stated = np.mean([entry.score for _, entry in found])
    assert stated < np.mean([entry.target == key[word] for word, entry in found]) + 0.05


def test_text_too_short_for_its_key_says_so(cipher):
    result = umt_models.decipher([cipher.text[0][:20]], cipher.prior, unit="letter")
    assert result.summary["verdict"] == "too short"
    assert "to determine the key" in result.summary["reason"]


def test_pins_hold_even_against_the_evidence():
    text, key = enciphered(PLAIN)
    wrong = next(word for word in PLAIN if word != PLAIN[0])
    found = umt_models.decipher(lines(text), PRIOR, pins={text[0]: wrong}).translator.key
    assert found[text[0]] == (wrong, 1)
    assert [entry.target for entry in found.values()].count(wrong) == 1
    assert np.mean([entry.target == key[word] for word, entry in found.items()]) > 0.9


def test_a_run_of_bdi_supplies_what_a_short_text_lacks(tmp_path):
    text, key = enciphered(PLAIN)
    rng = np.random.default_rng(0)
    vectors = toys.clustered(rng, len(key), 24)
    noisy = bdi.Embeddings(list(key.values()), vectors + 0.9 * rng.normal(size=vectors.shape))
    run = bdi.align((list(key), vectors), noisy, method="procrustes", seed_dictionary=key)
    alone, joined = (
        umt_models.decipher(lines(text[:600]), PRIOR, start=start) for start in (None, run)
    )
    by_vectors = np.mean([run.translate(word)[0].target != key[word] for word in text[:600]])
    errors = [
        np.mean(np.array(result.translation().split()) != PLAIN[:600]) for result in (alone, joined)
    ]
    assert errors[1] < min(errors[0], by_vectors) / 2
    joined.save(tmp_path)
    again = umt_models.load_translator(tmp_path).translate("\n".join(lines(text[:600])))
    assert again.split() == joined.translation().split()


@pytest.mark.parametrize(
    ("text", "prior", "settings", "message"),
    [
        ([" ", ""], PRIOR, {}, "is empty"),
        (["a b"], ["x x x"], {}, "too few symbols"),
        (["a b"], PRIOR, {"unit": "syllable"}, "word"),
        (["a b"], PRIOR, {"order": 40}, "order"),
        (["a b"], PRIOR, {"pins": {"a": "t1", "b": "t1"}}, "Two symbols"),
        (["a b"], PRIOR, {"pins": [("a", "t1"), ("a", "t2")]}, "two targets"),
        (["a b"], PRIOR, {"pins": {"c": "d"}}, "pins no symbol"),
    ],
)
def test_unusable_input_is_refused(text, prior, settings, message):
    with pytest.raises(InputError, match=message):
        umt_models.decipher(text, prior, **settings)
