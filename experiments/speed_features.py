"""What the speed benchmark times.

A `call` or a `library` peer takes the inputs, does what should not be timed, and returns the work.
Heavy imports are local, so that no feature's memory counts towards another's.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import bdi
import umt_models

SWEEP = Path(__file__).parent / "theory" / "figure_agreement.toml"
MUSE_STEPS = 250
GROMOV_WORDS = 2000
SIMULATIONS = 20


@dataclass(frozen=True)
class Feature:
    """`sized` features run at each vocabulary size, and the others on the 20,000-word files.

    `needs` names inputs that are slow to make, if the command does not.
    With `peer_marks`, a peer's time is that between the first and third lines that hold this text.
    """

    command: str | None = None
    call: Callable | None = None
    library: Callable | None = None
    sized: bool = True
    needs: str = ""
    peer_marks: str | None = None


def aligning(method, *, seeded=False):
    """The command also writes the dictionary and the run, and the call goes straight to a score."""

    def call(files):
        import bdi.methods

        known = files.train if seeded else None
        sides = files.source, files.target
        return lambda: bdi.align(*sides, method=method, seed_dictionary=known).evaluate(files.test)

    command = f"bdi align {{source}} {{target}} --method {method} --gold {{test}} --out {{out}}"
    return Feature(command + " --seed-dict {train}" * seeded, call)


def gensim_read(files):
    from gensim.models import KeyedVectors

    return partial(KeyedVectors.load_word2vec_format, files.target)


def write(files):
    from bdi.embeddings.writers import write_text

    target = bdi.load(files.run).target
    return partial(
        write_text, files.out / "out.vec", target.vocabulary.words, target.vectors.copy()
    )


def gensim_write(files):
    from gensim.models import KeyedVectors

    target = bdi.load(files.run).target
    keyed = KeyedVectors(target.vectors.shape[1])
    keyed.add_vectors(target.vocabulary.words, target.vectors)
    return partial(keyed.save_word2vec_format, files.out / "out.vec")


def search_problem(files):
    """Up to 10,000 of the target words, among all of them."""
    import torch

    keys = torch.nn.functional.normalize(torch.from_numpy(bdi.load_vectors(files.target).vectors))
    return keys[:: max(1, len(keys) // 10_000)][:10_000].contiguous(), keys


def search(files, precision=None):
    from bdi.kernels.search import top_k

    return partial(top_k, *search_problem(files), 10, precision=precision)


def faiss_search(files):
    import faiss

    queries, keys = (each.numpy() for each in search_problem(files))
    index = faiss.IndexFlatIP(keys.shape[1])
    index.add(keys)
    return partial(index.search, queries, 10)


def clouds(files):
    import torch
    from torch.nn.functional import normalize

    from bdi.kernels.gromov import Cloud

    for path in (files.source, files.target):
        side = normalize(torch.from_numpy(bdi.load_vectors(path).vectors))
        yield Cloud.uniform(normalize(side - side.mean(0))[:GROMOV_WORDS])


def gromov_plan(files):
    from bdi.kernels.gromov import entropic_coupling

    return partial(entropic_coupling, *clouds(files), epsilon=1e-3, max_rounds=100, tolerance=1e-3)


def pot_plan(files):
    import ot

    distances = [cloud.distances().double().numpy() for cloud in clouds(files)]
    return partial(ot.gromov.entropic_gromov_wasserstein, *distances, epsilon=1e-3, max_iter=100)


def muse_steps(files):
    from bdi.methods import MuseExact
    from bdi.problem import Problem

    method = MuseExact().changed(
        {"adversarial.epochs": 1, "adversarial.steps_per_epoch": MUSE_STEPS}
    )
    problem = Problem(*map(bdi.load_vectors, (files.source, files.target)))
    return partial(method.adversarial.run, method.prepare(problem, 0, "auto")[0], None)


def translate(files):
    load = bdi.load
    return lambda: load(files.run).translate(files.word)


def translate_back(files):
    load = bdi.load
    return lambda: load(files.run).translate(files.target_word, reverse=True)


def evaluate(files):
    import bdi.runs.search

    return partial(bdi.evaluate, files.aligned_source, files.aligned_target, files.test)


def compare(files):
    pair = {"source": files.source, "target": files.target, "gold": files.test}
    return partial(bdi.compare, {"pairs": pair, "methods": ["auto", "identical"]}, files.out)


def decipher(files):
    texts = files.data / "web.odd.txt", files.data / "web.even.txt"
    return partial(umt_models.decipher, *texts, max_words=2000)


def simulating(model, **settings):
    def call(files):
        simulate = getattr(umt_models, model)(**settings).simulate
        return lambda: list(map(simulate, range(SIMULATIONS)))

    return call


FEATURES = {
    "read": Feature(
        call=lambda files: partial(bdi.load_vectors, files.target), library=gensim_read
    ),
    "write": Feature(call=write, library=gensim_write, needs="{run}"),
    "search": Feature(call=search, library=faiss_search),
    "search-float32": Feature(call=partial(search, precision="float32"), library=faiss_search),
    "auto": aligning("auto"),
    "auto-seeded": aligning("auto", seeded=True),
    "unsupervised": aligning("unsupervised"),
    "identical": aligning("identical"),
    "procrustes": aligning("procrustes", seeded=True),
    "rcsls": aligning("rcsls", seeded=True),
    "vecmap-seeded": aligning("vecmap", seeded=True),
    "vecmap": aligning("vecmap"),
    "gromov": aligning("gromov"),
    "muse": aligning("muse"),
    "translate": Feature("bdi translate {run} {word}", translate),
    "translate-back": Feature("bdi translate {run} {target_word} --reverse", translate_back),
    "evaluate": Feature("bdi evaluate {aligned_source} {aligned_target} --gold {test}", evaluate),
    "export": Feature(
        "bdi export {run} --out {out}", lambda files: partial(bdi.load(files.run).export, files.out)
    ),
    "diagnose": Feature(
        "bdi diagnose {source} {target} --gold {test}",
        lambda files: partial(bdi.diagnose, files.source, files.target, gold=files.test),
    ),
    "compare": Feature(
        "bdi compare {source} {target} --gold {test} --methods auto,identical --out {out}", compare
    ),
    "huge-dictionary": Feature(
        "bdi align {huge_source} {full_target} --index faiss --dictionary-words 2000000 "
        "--gold {test} --out {out}",
        sized=False,
    ),
    "help": Feature("bdi --help", sized=False),
    "umt-help": Feature("umt --help", sized=False),
    "gromov-plan": Feature(call=gromov_plan, library=pot_plan, sized=False),
    "muse-steps": Feature(call=muse_steps, sized=False, peer_marks="Discriminator loss"),
    "train": Feature(
        "bdi train {data}/web.odd.txt --out {out}/out.vec",
        lambda files: partial(bdi.train, files.data / "web.odd.txt"),
        sized=False,
    ),
    "decipher": Feature(
        "umt decipher {data}/web.odd.txt --prior {data}/web.even.txt --max-words 2000 --out {out}",
        decipher,
        sized=False,
    ),
    "match": Feature(
        "umt match {graph} {other_graph} --out {out}",
        lambda files: partial(umt_models.match, files.graph, files.other_graph),
        sized=False,
    ),
    "knowledge-graph": Feature(
        f"umt simulate knowledge-graph -n 10 -r 9 --alpha 0.66 --points 0 --seeds {SIMULATIONS}",
        simulating("KnowledgeGraph", nodes=10, source_nodes=9, agreement=0.66, points=0),
        sized=False,
    ),
    "common-nonsense": Feature(
        f"umt simulate common-nonsense --alpha 0.5 --seeds {SIMULATIONS}",
        simulating("CommonNonsense", nonsense=0.5),
        sized=False,
    ),
    "sweep": Feature(
        f"umt sweep '{SWEEP}' --out {{out}}",
        lambda files: partial(umt_models.sweep, SWEEP, files.out),
        sized=False,
    ),
}
