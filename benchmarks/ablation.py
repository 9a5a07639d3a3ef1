"""What each part of the feature ranker adds and costs, by cross-validation among the papers before 2020."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from common.cli import run
from common.console import table
from common.dataset import Dataset
from common.labels import Example, monogr_last, pool_look_alikes
from common.listwise import Lists
from common.neural.embedding import Embedder
from common.neural_config import SENTENCE_ENCODER
from common.significance import paired_p_value
from common.splits import k_fold, time_split
from common.validation import judge
from solutions.feature_ranker import bag, counts, cues, entries, meaning, names, overlap
from solutions.feature_ranker.config import Config
from solutions.feature_ranker.features import Features, features_of
from solutions.feature_ranker.layout import Layout
from solutions.feature_ranker.linear import Linear
from solutions.feature_ranker.model import Model

Scorer = Callable[[Sequence[Example], Sequence[Example]], list[np.ndarray]]

PARTS = {
    "mention counts and places": counts.count_features,
    "+ cue words": cues.cue_features,
    "+ overlap with the paper's words": overlap.overlap_features,
    "+ methods' names": names.name_features,
    "+ age and authors": lambda layout: entries.entry_features(layout.paper),
}


def linear(kept: Sequence[str], words: bool = False, pool: bool = False) -> Scorer:
    def reduced(example: Example) -> Features:
        whole = features_of(example.paper)
        values = whole.values[:, np.isin(whole.names, kept)]
        return Features(tuple(kept), values, replace(whole.bag, values=whole.bag.values * words))

    def score(train: Sequence[Example], held_out: Sequence[Example]) -> list[np.ndarray]:
        model = Linear.fit(list(map(reduced, train)), Lists.of(train, "official"), Config().penalty)
        scores = {e.paper: model.contributions(reduced(e)).sum(axis=1) for e in held_out}
        return [pool_look_alikes(paper, own) if pool else own for paper, own in scores.items()]

    return score


def whole_model(config: Config) -> Scorer:
    return lambda train, held_out: Model.fit(config, train, None).score([e.paper for e in held_out])


def meaning_cost(examples: Sequence[Example], encoder: str) -> str:
    """Papers go one at a time, which keeps the cache out of it."""
    embedder, start = Embedder(encoder, meaning.MAX_TOKENS), time.process_time()
    for example in examples:
        meaning.meaning_features([example.paper], embedder)
    return f"{1000 * (time.process_time() - start) / len(examples):.0f}"


def benchmark(*, data: str = "data/PST", repeats: int = 10, encoder: str = SENTENCE_ENCODER) -> None:
    """Add the parts one by one.

    Args:
        data: A folder in the competition's layout.
        repeats: How many times the five folds are dealt.
        encoder: For the last row.
    """
    examples, _ = time_split(Dataset(data).examples(), 2020)
    layouts = [Layout(example.paper) for example in examples]

    def cost(part: Callable[[Layout], object]) -> str:
        start = time.process_time()
        for layout in layouts:
            part(layout)
        return f"{1000 * (time.process_time() - start) / len(layouts):.1f}"

    steps, kept = [], []
    for name, part in PARTS.items():
        kept = [*kept, *part(layouts[0])]
        steps.append((name, linear(kept), cost(part)))
    steps += [
        ("+ hashed words", linear(kept, words=True), cost(bag.bag_of_words)),
        ("+ look-alike titles pool their odds", linear(kept, words=True, pool=True), ""),
        ("+ trees", whole_model(Config()), ""),
        ("+ meaning", whole_model(Config(encoder=encoder)), meaning_cost(examples[:50], encoder)),
    ]
    rows, before = [], None
    for name, scorer, milliseconds in steps:
        precisions = defaultdict(list)
        for seed in range(repeats):
            for train, held_out in k_fold(examples, 5, seed):
                for example, scores in zip(held_out, scorer(train, held_out), strict=True):
                    precisions[example].append(
                        judge(example, monogr_last(example.paper, scores), "official")[0]
                    )
        now = np.array([precisions[example] for example in examples])
        won = "" if before is None else f"{((now - before).mean(axis=0) > 0).sum()} of {repeats}"
        p_value = "" if before is None else paired_p_value((now - before).mean(axis=1))
        rows.append([name, float(now.mean()), won, p_value, milliseconds])
        before = now
    print(table(["part", "MAP", "deals that gain", "paired p", "ms a paper"], rows))
    print(f"laying a paper out for them: {cost(lambda layout: Layout(layout.paper))} ms")


if __name__ == "__main__":
    run(benchmark)
