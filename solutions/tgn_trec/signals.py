"""What the last stage knows: a shortlist for each query, and the evidence for every paper on it.

All of it is computed from the papers before the query's date, and the citations that those papers make.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import logsumexp

from common.graph.graph import CitationGraph
from common.graph.metrics import top

from .corpus import Corpus

SHORTLIST = 500
_VOTERS = 300
_SEEDS = 30
_MEMORIES = {"season": 90.0, "year": 365.0, "years": 1500.0, "ever": 1e9}  # days for a weight to fall by e


@dataclass(frozen=True)
class Question:
    """A query in the corpus's terms."""

    vectors: Corpus  # one row
    day: int
    cites: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))


class Evidence(NamedTuple):
    papers: np.ndarray  # the shortlist, in order of time, with the draft's own references among it
    signals: dict[str, np.ndarray]  # one value for each paper on it
    links: np.ndarray  # the citing and the cited place of each citation within it
    similar: np.ndarray  # the papers most like the query, best first
    backdrop: np.ndarray  # a score for every earlier paper, to order those that are not on the shortlist


class Standing(NamedTuple):
    """How every paper stands on one day, whatever the query. Papers that are yet to come have zeros."""

    horizon: int
    age: np.ndarray
    recency: dict[str, np.ndarray]
    citations: dict[str, np.ndarray]  # each weighted by its recency
    author_citations: np.ndarray  # recent citations of all papers by its authors, for each author


class Panel:
    """Some papers, each voting for its references with a weight."""

    def __init__(self, graph: CitationGraph, voters: np.ndarray, weights: np.ndarray) -> None:
        self.graph, self.voters, self.weights = graph, voters, weights
        self._ballots = graph.references[voters].T

    def tally(self, factor: np.ndarray | float = 1.0) -> np.ndarray:
        """For every paper, the weighted share of the panel that cites it."""
        weights = self.weights * factor
        return self._ballots @ (weights / (weights.sum() + 1e-20)).astype(np.float32)

    def chance(self, papers: np.ndarray, factor: np.ndarray | float = 1.0) -> np.ndarray:
        """The share of the panel that came late enough to cite each of `papers`."""
        weights, order = self.weights * factor, np.argsort(self.voters)
        later = np.append(np.cumsum(weights[order][::-1])[::-1], 0) / (weights.sum() + 1e-20)
        return later[np.searchsorted(self.voters[order], papers, side="right")]


class Signals:
    def __init__(self, graph: CitationGraph, corpus: Corpus) -> None:
        self.graph, self.corpus = graph, corpus
        self.lengths = np.diff(graph.references.indptr).astype(np.float32)
        self.standing = lru_cache(maxsize=1)(self._standing)

    def _standing(self, day: int) -> Standing:
        graph, authors, horizon = self.graph, self.corpus.authors, self.graph.horizon(day)
        # Counted from the latest paper, so that a graph which is out of date does not look all old.
        age = np.maximum(graph.last_day[horizon - 1] - graph.last_day, 0).astype(np.float32)
        exists = np.arange(len(graph)) < horizon
        recency = {name: np.exp(np.maximum(-age / days, -30)) * exists for name, days in _MEMORIES.items()}
        citations = {name: graph.cited_by @ weights for name, weights in recency.items()}
        by_authors = authors @ (citations["year"] @ authors) / np.maximum(np.diff(authors.indptr), 1)
        return Standing(horizon, age, recency, citations, by_authors)

    def __call__(self, question: Question, network: np.ndarray | None) -> Evidence:
        """`network` is the graph network's score of each earlier paper, or None to do without it."""
        graph, corpus, query, cites = self.graph, self.corpus, question.vectors, question.cites
        now = self.standing(question.day)
        horizon, recency = now.horizon, now.recency

        words, meaning = corpus.matches("words", query.words), np.zeros(len(graph), np.float32)
        words[horizon:], meaning[:horizon] = 0, corpus.text[:horizon] @ query.text[0]
        best_words, best_meaning = (max(s[top(s[:horizon], 10)].mean(), 1e-3) for s in (words, meaning))
        likeness = (words / best_words + np.maximum(meaning, 0) / best_meaning) / 2
        closeness = np.square(np.square(likeness))

        # First guesses: papers like the query, and what they cite.
        similar = top(likeness[:horizon], _VOTERS)
        panels = {"similar": Panel(graph, similar, closeness[similar] ** 2)}
        guesses = [similar, _leaders(panels["similar"].tally(recency["years"][similar]))]
        if network is not None:
            favoured = top(network, _VOTERS)
            panels["favoured"] = Panel(graph, favoured, closeness[favoured] / np.arange(5, len(favoured) + 5))
            guesses += [favoured, favoured]
        seeds, trust = _fused(guesses, _SEEDS)

        # Second guesses: what else is cited by the papers that cite the first ones, or the draft's own.
        affinity = closeness * recency["years"]
        panels["cocited"] = self._citers_panel(seeds, trust, affinity, now)
        panels["draft"] = self._citers_panel(cites, np.ones(len(cites)), np.sqrt(affinity), now)
        by_authors = corpus.matches("authors", query.authors)[:horizon]
        own = _leaders(by_authors * affinity[:horizon])
        panels["authors"] = Panel(graph, own, by_authors[own] * affinity[own])
        tallies = {name: panel.tally(recency["years"][panel.voters]) for name, panel in panels.items()}
        expected = tallies["similar"] + tallies["cocited"] + tallies["draft"]
        newest = _leaders(closeness * recency["year"])
        extra = [_leaders(tallies[name]) for name in ("cocited", "draft", "authors")]
        voters = [panels[name].voters[:100] for name in ("cocited", "draft")]
        papers, _ = _fused([*guesses, *extra, newest, own[:30], *voters], SHORTLIST)
        papers = np.union1d(papers, cites)

        citers, references = graph.cited_by[papers], graph.references[papers]
        count, length = now.citations["ever"][papers], self.lengths[papers]
        within, in_draft = references[:, papers], np.isin(papers, cites)
        rarity = (now.citations["ever"] + 3) ** -0.5
        signals = {
            "words": words[papers],
            "words_share": words[papers] / best_words,
            "meaning": meaning[papers],
            "meaning_share": meaning[papers] / best_meaning,
            "likeness_rank": _log_rank(likeness[papers], likeness[similar]),
            "title_in_text": _dot(corpus.titles[papers], query.words),
            "title_in_title": _dot(corpus.titles[papers], query.titles),
            "text_in_title": _dot(corpus.words[papers], query.titles),
            "age": np.log1p(now.age[papers] / 7),
            "length": np.log1p(length),
            "author_citations": np.log1p(now.author_citations[papers]),
            "citers_words": citers @ words / (count + 1) / best_words,
            "citers_meaning": citers @ meaning / (count + 1) / best_meaning,
            "citers_closeness": _log(citers @ closeness / (count + 1)),
            "citers_affinity": _log(citers @ affinity),
            "references_closeness": _log(references @ closeness / (length + 1)),
            "coupling": _log(references @ expected / np.sqrt(length + 1)),
            "rare_coupling": _log(references @ (expected * rarity) / (length + 3)),
            "same_circle": _log(
                _dot(corpus.authors[papers], _summed(corpus.authors[similar[:30]], closeness[similar[:30]]))
            ),
            "seed_meaning": corpus.text[papers] @ (trust @ corpus.text[seeds]) / trust.sum(),
            "shared_authors": np.log1p(by_authors[papers]),
            "has_authors": np.full(len(papers), len(own) > 0),
            "in_draft": in_draft,
            "draft_size": np.full(len(papers), np.log1p(len(cites))),
            "draft_meaning": corpus.text[papers] @ corpus.text[cites].sum(axis=0) / max(len(cites), 1),
            "cited_by_draft": np.log1p(in_draft @ within),
            "cites_draft": np.log1p(within @ in_draft),
        }
        signals |= {f"citations_{name}": np.log1p(counts[papers]) for name, counts in now.citations.items()}
        for name, panel in panels.items():
            for memory in ("season", "year", "ever") if name in ("similar", "cocited") else ("year",):
                factor = recency[memory][panel.voters]
                votes = panel.tally(factor)[papers]
                signals[f"{name}_votes_{memory}"] = _log(votes)
                signals[f"{name}_rate_{memory}"] = np.sqrt(votes / (panel.chance(papers, factor) + 0.05))
        if network is not None:
            signals["network"] = network[papers] - logsumexp(network[favoured])
            signals["network_rank"] = _log_rank(network[papers], network[favoured])
        links = np.stack(within.tocoo().coords)
        return Evidence(papers, signals, links, similar, likeness[:horizon] if network is None else network)

    def _citers_panel(
        self, seeds: np.ndarray, trust: np.ndarray, affinity: np.ndarray, now: Standing
    ) -> Panel:
        """The papers whose references are most like `seeds`. Sharing a rarely cited paper counts more."""
        rarity = (now.citations["ever"][seeds] + 3) ** -0.25
        overlap = (trust * rarity).astype(np.float32) @ self.graph.cited_by[seeds]
        weights = np.square(overlap) / (self.lengths + 10) * affinity
        voters = _leaders(weights)
        return Panel(self.graph, voters, weights[voters])


def _leaders(scores: np.ndarray) -> np.ndarray:
    """The best papers by a score that is zero for most."""
    scored = np.flatnonzero(scores > 0)
    return scored[top(scores[scored], _VOTERS)]


def _fused(rankings: list[np.ndarray], count: int) -> tuple[np.ndarray, np.ndarray]:
    """Reciprocal rank fusion: the best papers, and their scores."""
    papers, places = np.unique(np.concatenate(rankings), return_inverse=True)
    scores = np.bincount(places, np.concatenate([1 / np.arange(10, len(r) + 10) for r in rankings]))
    best = top(scores, count)
    return papers[best], scores[best]


def _log(values: np.ndarray) -> np.ndarray:
    return np.log1p(values * 300)


def _log_rank(values: np.ndarray, leaders: np.ndarray) -> np.ndarray:
    return np.log1p(np.searchsorted(-leaders, -values))


def _summed(rows: csr_array, weights: np.ndarray) -> csr_array:
    terms, places = np.unique(rows.indices, return_inverse=True)
    totals = np.bincount(places, rows.data * np.repeat(weights, np.diff(rows.indptr)))
    return csr_array((totals, terms, [0, len(terms)]), shape=(1, rows.shape[1]))


def _dot(rows: csr_array, query: csr_array) -> np.ndarray:
    dense = np.zeros(rows.shape[1], np.float32)
    dense[query.indices] = query.data
    return rows @ dense
