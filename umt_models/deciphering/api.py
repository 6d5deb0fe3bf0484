"""From two texts to a judged translator."""

import logging
import math
from dataclasses import asdict, dataclass, replace
from typing import Any

import bdi
from bdi.embeddings.table import Floats
from bdi.errors import InputError
from bdi.files.corpus import Corpus, CorpusLike
from bdi.files.reading import AnyPath
from bdi.harness.lexicon import LexiconLike, as_lexicon
from bdi.harness.vocabulary import Vocabulary
from bdi.kernels.device import choose_device
from bdi.kernels.generator import seeded
from bdi.runs.alignment import Alignment
from bdi.settings import Count, CountOrZero, NonNegative, Settings
from umt_models.deciphering.evidence import Evidence
from umt_models.deciphering.keys import (
    KeyProblem,
    check_key_size,
    find_key,
    is_alphabet,
    whole_key,
)
from umt_models.deciphering.rescoring import rescore
from umt_models.deciphering.result import Decipherment
from umt_models.deciphering.translator import TextTranslator
from umt_models.deciphering.verdict import judge
from umt_models.priors.language_model import LanguageModel
from umt_models.priors.ngram import NgramPrior, chance_of_recurring
from umt_models.solvers.contexts import TARGETS_PER_SOURCE
from umt_models.text.counts import summed
from umt_models.text.survey import survey
from umt_models.text.symbols import Symbols, Unit

_log = logging.getLogger("bdi.decipher")

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-135M"

_ORDERS = {"word": 3, "letter": 6}
_MIN_TARGET_WORDS = 3000
_RAREST_LETTER = 2e-5
_MAX_SHARE_LEFT_OUT = 0.05
_MIN_PRIOR_LENGTH = 100


@dataclass(frozen=True, kw_only=True)
class Options(Settings):
    """How to decipher. docs/deciphering.md explains each field."""

    unit: Unit = "word"
    max_words: Count = 10_000
    order: CountOrZero = 0
    many_to_one: bool = False
    information_weight: NonNegative = 1.0
    ignore_spaces: bool = False
    rescore: bool = False
    language_model: str = ""
    prompt: str = ""


def decipher(
    text: CorpusLike,
    prior: CorpusLike,
    *,
    pins: LexiconLike | None = None,
    start: Alignment | AnyPath | None = None,
    gold: LexiconLike | None = None,
    seed: int = 0,
    device: str = "auto",
    **settings: Any,
) -> Decipherment:
    """Learn the key under which `text` is most plausible to a prior counted in the text `prior`.

    Each is a path or a list of lines. `pins` are known pairs, `start` is a `bdi` run that proposes
    candidates, and `settings` are the fields of `Options`. `gold` is only checked here, so that a
    bad file is refused before the work; `Decipherment.evaluate` scores with it.
    """
    options, generator, place = Options().changed(settings), seeded(seed), choose_device(device)
    known = None if pins is None else as_lexicon(pins)
    run = start if start is None or isinstance(start, Alignment) else bdi.load(start, device=device)
    texts = Corpus(text), Corpus(prior, "the prior")
    source, target = (Symbols.count(corpus, options.unit) for corpus in texts)
    source = _source_symbols(source, target, texts[1].name, options)
    evidence = Evidence.gather(source, target, known, run)
    target = _target_symbols(source, target, evidence)
    if gold is not None:
        as_lexicon(gold).check(Vocabulary(source.items), Vocabulary(target.items))
    check_key_size(source, target)
    bias = evidence.bias(source, target, one_to_one=not options.many_to_one).to(place)
    model = None
    if options.rescore or options.language_model or options.prompt:
        model = LanguageModel(options.language_model or DEFAULT_MODEL, options.prompt, place)

    order, neighbours = _order(source, target, options), not is_alphabet(source, target)
    surveys = (
        survey(texts[0], source, order, neighbours=neighbours, hold_out=False),
        survey(texts[1], target, order, neighbours=neighbours, hold_out=True),
    )
    ngrams = NgramPrior(*surveys[1].grams, base=target.base, order=order)
    lossy_weight = options.information_weight if options.many_to_one else None
    problem = KeyProblem(*surveys, ngrams, bias, lossy_weight)
    choices = find_key(problem, generator)
    if model:
        choices = rescore(problem, texts[0], choices, model)

    verdict = judge(problem, whole_key(choices.targets[:, 0], target).numpy(), seed)
    chances = _confidences(choices.chances.numpy() * verdict.trust, source, target, evidence)
    grams, counts = surveys[1].grams
    bigrams = summed(grams % target.base**2, counts) if run else None
    translator = TextTranslator(
        source, target, choices.targets.numpy(), chances, verdict.label, bigrams
    )
    summary = {
        "verdict": verdict.label,
        "reason": verdict.reason,
        **{name: value for name, value in asdict(verdict).items() if name != "label"},
        "translated_share": sum(source.counts) / source.total,
        **replace(options, order=order).settings(),
        "seed": seed,
    }
    return Decipherment(translator, texts[0], summary)


def _source_symbols(source: Symbols, target: Symbols, prior: str, options: Options) -> Symbols:
    """Keep as many of the source's symbols as are asked for, and as the prior has partners for."""
    if len(target) < 2 or target.total < _MIN_PRIOR_LENGTH:
        raise InputError.at(
            prior,
            f"has too few symbols to be a prior: {target.total:,} {target.unit}s, {len(target):,} "
            "of them distinct. Give a longer text, or another --unit.",
        )
    count = min(options.max_words, len(source))
    if count > len(target) and not options.many_to_one:
        if sum(source.counts[len(target) : count]) > _MAX_SHARE_LEFT_OUT * source.total:
            raise InputError.at(
                prior,
                f"has too few symbols: {len(target):,} distinct {target.unit}s for the text's "
                f"{count:,}. Give a richer prior, lower --max-words, or add --many-to-one.",
            )
        count = len(target)
    if count < len(source):
        _log.info("the key covers the %d most frequent of %d %ss", count, len(source), source.unit)
    spaced = source.spaced and target.spaced and not options.ignore_spaces
    return replace(source.first(count), spaced=spaced)


def _target_symbols(source: Symbols, target: Symbols, evidence: Evidence) -> Symbols:
    count = max(round(TARGETS_PER_SOURCE * len(source)), _MIN_TARGET_WORDS)
    if (
        target.unit == "letter"
    ):  # A stray letter would only shorten the n-grams that fit in a table.
        common = sum(each >= _RAREST_LETTER * target.total for each in target.counts)
        count = max(len(source), min(count, common))
    return replace(target.first(count, also=evidence.targets), spaced=source.spaced)


def _confidences(chances: Floats, source: Symbols, target: Symbols, evidence: Evidence) -> Floats:
    """The solver takes every word to have a partner in the prior, and a rare one often has none."""
    if source.unit == "word":
        partnered = chance_of_recurring(source.counts, target.total / source.total)
        partnered[[source.numbers[item] for item in evidence.guesses]] = 1
        chances *= partnered[:, None]
    chances[[source.numbers[item] for item in evidence.pins], 0] = 1
    return chances


def _order(source: Symbols, target: Symbols, options: Options) -> int:
    longest = int(62 / math.log2(max(source.base, target.base)))  # An n-gram is packed in 63 bits.
    if options.order == 1 or options.order > longest:
        raise InputError(f"The order is {options.order}. Give one from 2 to {longest}.")
    return options.order or min(_ORDERS[options.unit], longest)
