"""What the last stage knows of each paper on a query's shortlist.

All of it is computed from the papers before the query's date, and the citations that those papers make.
"""

from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from common.graph.graph import CitationGraph

from .corpus import Corpus
from .panel import looked_up
from .search import SEEDS, Question, Search
from .standing import Standing
from .terms import term_signals

Columns = dict[str, np.ndarray]  # each has a value for every paper on the shortlist


class Evidence(NamedTuple):
    papers: np.ndarray  # the shortlist, in order of time, with the draft's own references among it
    signals: Columns
    links: np.ndarray  # the citing and the cited place of each citation within it
    similar: np.ndarray  # the papers most like the query, best first
    backdrop: np.ndarray  # a score for every earlier paper, to order those that are not on the shortlist


class Signals:
    def __init__(self, graph: CitationGraph, corpus: Corpus) -> None:
        self.graph, self.corpus = graph, corpus
        self.standing = lru_cache(maxsize=1)(partial(Standing.on, graph, corpus))

    def __call__(self, question: Question, network: np.ndarray | None) -> Evidence:
        """`network` is the graph network's score of each earlier paper, or None to do without it."""
        search = Search(self.graph, self.corpus, self.standing(question.day), question, network)
        papers, references = search.papers, self.graph.references[search.papers]
        within = references[:, papers]
        signals = _text(search) | term_signals(search) | _citations(search, references)
        signals |= _votes(search) | _draft(search, within)
        if network is None:
            backdrop = search.like.overall[: search.now.horizon]
        else:
            backdrop, leaders = network, network[search.panels["favoured"].voters]
            signals["network"] = network[papers] - np.logaddexp.reduce(leaders)
            signals["network_rank"] = _log_rank(network[papers], leaders)
        return Evidence(papers, signals, np.stack(within.tocoo().coords), search.like.similar, backdrop)


def _text(search: Search) -> Columns:
    corpus, papers, query, like = search.corpus, search.papers, search.question.vectors, search.like
    titles, nearest = corpus.titles[papers], like.similar[:SEEDS]
    # The authors of the nearest papers are the likeliest to be the query's, or to be read by them.
    circle = _summed(corpus.authors[nearest], like.closeness[nearest])
    seed_text = (search.trust / search.trust.sum() @ corpus.text[search.seeds]).astype(np.float32)
    return {
        "words": like.words[papers] * like.best_words,
        "words_share": like.words[papers],
        "meaning": like.meaning[papers] * like.best_meaning,
        "meaning_share": like.meaning[papers],
        "likeness_rank": _log_rank(like.overall[papers], like.overall[like.similar]),
        "title_in_text": _dot(titles, query.words),
        "title_in_title": _dot(titles, query.titles),
        "text_in_title": corpus.matches("words", query.titles)[papers],
        "same_circle": _log(_dot(corpus.authors[papers], circle)),
        "seed_meaning": corpus.text[papers] @ seed_text,
    }


def _citations(search: Search, references: csr_array) -> Columns:
    """How much each paper is cited, and how like the query its citers and its references are."""
    papers, like, now = search.papers, search.like, search.now
    citers, count, length = (
        search.graph.cited_by[papers],
        now.citations["ever"][papers] + 1,
        now.lengths[papers],
    )
    expected = np.zeros(len(search.graph), np.float32)  # the query's reference list, as the panels guess it
    for name in ("similar", "cocited", "draft"):
        expected[search.panels[name].choices] += search.panels[name].tally(now.recency["years"])
    return {
        "age": np.log1p(now.age[papers] / 7),
        "length": np.log1p(length),
        "author_citations": np.log1p(now.author_citations[papers]),
        **{f"citations_{name}": np.log1p(counts[papers]) for name, counts in now.citations.items()},
        "citers_words": citers @ like.words / count,
        "citers_meaning": citers @ like.meaning / count,
        "citers_closeness": _log(citers @ like.closeness / count),
        "citers_affinity": _log(citers @ like.affinity),
        "references_closeness": _log(references @ like.closeness / (length + 1)),
        "coupling": _log(references @ expected / np.sqrt(length + 1)),
        "rare_coupling": _log(references @ (expected * now.rarity) / (length + 3)),
    }


def _votes(search: Search) -> Columns:
    columns = {}
    for name, panel in search.panels.items():
        for memory in ("season", "year", "ever") if name in ("similar", "cocited") else ("year",):
            recency = search.now.recency[memory]
            votes, chance = panel.votes(search.papers, recency), panel.chance(search.papers, recency)
            columns[f"{name}_votes_{memory}"] = _log(votes)
            columns[f"{name}_rate_{memory}"] = np.sqrt(votes / (chance + 0.05))
    return columns


def _draft(search: Search, within: csr_array) -> Columns:
    """What the draft's authors and references say, where they are given."""
    papers, cites = search.papers, search.question.cites
    in_draft, text = np.isin(papers, cites), search.corpus.text[papers]
    return {
        "shared_authors": np.log1p(search.shared_authors[papers]),
        "has_authors": np.full(len(papers), len(search.panels["authors"].voters) > 0),
        "in_draft": in_draft,
        "draft_size": np.full(len(papers), np.log1p(len(cites))),
        "draft_meaning": text @ text[in_draft].sum(axis=0) / max(len(cites), 1),
        "cited_by_draft": np.log1p(in_draft @ within),
        "cites_draft": np.log1p(within @ in_draft),
    }


def _log(values: np.ndarray) -> np.ndarray:
    return np.log1p(values * 300)


def _log_rank(values: np.ndarray, leaders: np.ndarray) -> np.ndarray:
    return np.log1p(np.searchsorted(-leaders, -values))


def _summed(rows: csr_array, weights: np.ndarray) -> csr_array:
    terms, places = np.unique(rows.indices, return_inverse=True)
    totals = np.bincount(places, rows.data * np.repeat(weights, np.diff(rows.indptr)))
    return csr_array((totals, terms, [0, len(terms)]), shape=(1, rows.shape[1]))


def _dot(rows: csr_array, query: csr_array) -> np.ndarray:
    """Each row's product with one sparse row, without laying that out over a million columns."""
    values = looked_up(rows.indices, query.indices, query.data) * rows.data
    return np.bincount(np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr)), values, rows.shape[0])
