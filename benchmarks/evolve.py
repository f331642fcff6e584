"""Word mover's distance beside POT and gensim, and MOOTweetSumm's time, memory and ROUGE."""

from statistics import fmean

import numpy as np
from gensim.models import KeyedVectors
from ot.lp.emd_wrap import emd_c
from scipy.spatial.distance import cdist

from benchmarks.harness import DUTTA, command, dutta_file, dutta_posts, print_table, seconds
from benchmarks.synthetic import synthetic_files
from microsumm.bench.saini2019.experiment import read_arenas
from microsumm.bench.saini2019.published import BEST, TABLE_IV
from microsumm.corpus import Corpus, Tokens
from microsumm.embed.vectors import word_vectors
from microsumm.embed.wmd import WordMover
from microsumm.types import Floats, Ints

EVENT = "sandyhook"
PAIRS = 20_000
GENSIM_PAIRS = 1_000


def pot_distances(bags: list[tuple[Floats, Floats]], pairs: Ints) -> list[float]:
    return [
        emd_c(bags[i][0], bags[j][0], cdist(bags[i][1], bags[j][1]), 100_000, 1)[1]
        for i, j in pairs.tolist()
    ]


def gensim_rate(tokens: Tokens, vectors: Floats, pairs: Ints) -> float:
    keyed = KeyedVectors(vectors.shape[1])
    keyed.add_vectors(tokens.vocabulary.to_list(), vectors)
    posts, sample = tokens.to_lists(), pairs[:GENSIM_PAIRS].tolist()
    return len(sample) / seconds(lambda: [keyed.wmdistance(posts[i], posts[j]) for i, j in sample])


def distance_rates(tokens: Tokens, vectors: Floats, pairs: Ints) -> dict[str, float]:
    """Pairs a second. POT gets each post's weights and vectors ready made."""
    words = [np.unique(tokens.of(row), return_counts=True) for row in range(len(tokens.lengths))]
    bags = [(counts / max(counts.sum(), 1), vectors[ids]) for ids, counts in words]
    problems = [(bags[i][0], bags[j][0], cdist(bags[i][1], bags[j][1])) for i, j in pairs]
    one, every = WordMover(tokens, vectors, threads=1), WordMover(tokens, vectors)
    error = np.abs(one(*pairs.T) - pot_distances(bags, pairs)).max()
    print(f"{vectors.shape[1]} dimensions; largest difference from POT: {error:.0e}\n")
    work = {
        "microsumm, one core": lambda: one(*pairs.T),
        "microsumm, all cores": lambda: every(*pairs.T),
        "POT emd_c, with cdist": lambda: pot_distances(bags, pairs),
        "POT emd_c, costs given": lambda: [emd_c(*each, 100_000, 1)[1] for each in problems],
    }
    rates = {name: len(pairs) / seconds(run, 5) for name, run in work.items()}
    return rates | {"gensim wmdistance": gensim_rate(tokens, vectors, pairs)}


def distances(corpus: Corpus) -> float:
    """Prints the rates, and returns gensim's with the default vectors."""
    rng = np.random.default_rng(0)
    tokens, trained = word_vectors(corpus, "input")
    pairs = rng.choice(np.flatnonzero(tokens.lengths), (PAIRS, 2))
    # The peers need a vector for every word. 300 is the length of most published vectors.
    filled = np.where(trained.any(axis=1)[:, None], trained, rng.normal(size=trained.shape))
    gensim = []
    for vectors in (filled, filled @ rng.normal(size=(filled.shape[1], 300))):
        rates = distance_rates(tokens, vectors / np.linalg.norm(vectors, axis=1)[:, None], pairs)
        ours = rates["microsumm, one core"]
        print_table(
            ["solver", "pairs/s", "microsumm on one core is faster by"],
            ([name, f"{rate:,.0f}", f"{ours / rate:.1f}x"] for name, rate in rates.items()),
        )
        gensim.append(rates["gensim wmdistance"])
    return gensim[0]


def commands(posts: int, gensim: float) -> None:
    options = "--method", "mootweetsumm", "-k", 37
    took, peak, _ = min(command("summarize", dutta_file(EVENT), *options) for _ in range(3))
    matrix = posts * (posts - 1) / 2 / gensim
    faster = f"{matrix / took:.0f}x ({matrix:.0f} s)"
    rows = [[f"{posts:,}", f"{took:.2f}", f"{peak:.0f}", faster]]
    for size in (50_000, 1_000_000):
        took, peak, _ = command("summarize", *synthetic_files(size), *options)
        rows.append([f"{size:,}", f"{took:.2f}", f"{peak:.0f}", "-"])
    header = ["posts", "whole command, s", "peak MiB", "faster than gensim fills half the matrix"]
    print_table(header, rows)


def rouge() -> None:
    runs = [
        arena.chosen(method, arena.evolve(method, seed)[-1])
        for arena in read_arenas(DUTTA, keep_copies=False)
        for method in [arena.method(BEST)]
        for seed in range(5)
    ]
    rows = []
    for choice in ("UBest", "SBest"):
        ours = fmean(run[choice].scores["saini"]["rouge-2"]["recall"] for run in runs)
        rows.append([choice, f"{ours:.3f}", f"{TABLE_IV[choice, BEST][1]:.3f}"])
    print_table(["ROUGE-2 recall, saini yardstick", "ours, five seeds", "the paper"], rows)


def main() -> None:
    posts = dutta_posts(EVENT)
    commands(len(posts), distances(Corpus.from_texts(posts, keep_copies=True)))
    rouge()


if __name__ == "__main__":
    main()
