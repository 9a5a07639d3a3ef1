"""Samples from which to judge the resolver: pairs that it merged, and pairs that it may have missed."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from common.cli import run
from common.console import plain
from common.dataset import Dataset
from common.knowledge import KnowledgeGraph
from common.knowledge.keys import Entry, folded
from common.paper import Paper

NEAR = 0.5  # TF-IDF cosine of two titles' words


def shown(entry: Entry) -> str:
    names = ", ".join(author.surname for author in entry.authors[:2])
    return plain(f"{entry.title[:120]} [{names} {entry.year or ''}]")


def sample(*, data: str = "data/PST", merges: int = 100, entries: int = 300, seed: int = 0) -> None:
    """Print the samples. Whether a pair is one work is for the reader to say.

    Args:
        data: A folder in the competition's layout.
        merges: Merged pairs to draw of each kind: with equal titles, and with different ones.
        entries: Entries to draw, each to be shown with the nearest other works that are as large as its own.
        seed: Fixes the samples.
    """
    everything: list[Entry] = []

    def noted(papers: Iterable[Paper]) -> Iterator[Paper]:
        for paper in papers:
            everything.extend(Entry(r.title, r.authors, r.doi, r.arxiv_id, r.year) for r in paper.references)
            yield paper

    graph = KnowledgeGraph.from_papers(noted(Dataset(data).corpus()))
    rng, members = random.Random(seed), defaultdict(list)
    for entry in everything:
        members[graph.find(entry)].append(entry)
    unresolved = members.pop(None, [])
    print(f"{len(everything)} entries, {len(unresolved)} with no title or id, {len(members)} works cited")

    # Each entry of a work cited several times, with another of that work's entries.
    pairs = [
        (e, own[i - rng.randrange(1, len(own))])
        for own in members.values()
        if own[1:]
        for i, e in enumerate(own)
    ]
    for equal in (True, False):
        kind = [pair for pair in pairs if (folded(pair[0].title) == folded(pair[1].title)) == equal]
        print(f"\nmerged, with {'equal' if equal else 'different'} titles: {len(kind)} of {len(pairs)} pairs")
        for one, other in rng.sample(kind, min(merges, len(kind))):
            print(f"{shown(one)} = {shown(other)}")

    print("\npossible misses")
    numbers = list(members)
    sizes = np.array([len(members[number]) for number in numbers])
    tfidf = TfidfVectorizer()
    titles = tfidf.fit_transform([graph.works[number].title for number in numbers])
    resolved = [(place, entry) for place, number in enumerate(numbers) for entry in members[number]]
    for place, entry in rng.sample(resolved, min(entries, len(resolved))):
        likeness = (titles @ tfidf.transform([entry.title]).T).toarray()[:, 0] * (sizes >= sizes[place])
        likeness[place] = 0
        if near := [numbers[other] for other in np.argsort(-likeness)[:2] if likeness[other] >= NEAR]:
            print(" ? ".join([shown(entry), *(shown(members[number][0]) for number in near)]))


if __name__ == "__main__":
    run(sample)
