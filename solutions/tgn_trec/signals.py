"""What the last stage knows: a shortlist for each query, and the evidence for every paper on it.

All of it is computed from the papers before the query's date, and the citations that those papers make.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from common.graph.graph import CitationGraph
from common.graph.metrics import top

from .corpus import Corpus
from .panel import VOTERS, Panel, looked_up

SHORTLIST = 500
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
    author_citations: np.ndarray  # recent citations of its authors' papers, averaged over those authors
    rarity: np.ndarray


class Likeness(NamedTuple):
    """How much each paper's text is like the query's. Papers that are yet to come have zeros."""

    words: np.ndarray  # this and `meaning` are cosines, as shares of the mean of their ten highest
    meaning: np.ndarray
    best_words: float
    best_meaning: float
    overall: np.ndarray
    closeness: np.ndarray  # `overall`, sharpened
    affinity: np.ndarray  # `closeness`, with recent papers favoured
    similar: np.ndarray  # the best by `overall`

    @classmethod
    def of(cls, query: Corpus, corpus: Corpus, now: Standing) -> "Likeness":
        horizon = now.horizon
        words, meaning = corpus.matches("words", query.words), np.zeros(len(corpus.text), np.float32)
        words[horizon:], meaning[:horizon] = 0, corpus.text[:horizon] @ query.text[0]
        best_words, best_meaning = (max(s[top(s[:horizon], 10)].mean(), 1e-3) for s in (words, meaning))
        words /= best_words
        meaning /= best_meaning
        overall = (words + np.maximum(meaning, 0)) / 2
        closeness = np.square(np.square(overall))
        affinity, similar = closeness * now.recency["years"], top(overall[:horizon], VOTERS)
        return cls(words, meaning, best_words, best_meaning, overall, closeness, affinity, similar)


class Signals:
    def __init__(self, graph: CitationGraph, corpus: Corpus) -> None:
        self.graph, self.corpus = graph, corpus
        self.lengths = np.diff(graph.references.indptr).astype(np.float32)
        self.standing = lru_cache(maxsize=1)(self._standing)

    def _standing(self, day: int) -> Standing:
        graph, authors, horizon = self.graph, self.corpus.authors, self.graph.horizon(day)
        # Counted from the latest paper, so that a graph which is out of date does not look all old.
        age = np.maximum(graph.first_day[graph.latest(horizon)] - graph.first_day, 0).astype(np.float32)
        exists = np.arange(len(graph)) < horizon
        recency = {name: np.exp(np.maximum(-age / days, -30)) * exists for name, days in _MEMORIES.items()}
        citations = {name: graph.cited_by @ weights for name, weights in recency.items()}
        by_authors = authors @ (citations["year"] @ authors) / np.maximum(np.diff(authors.indptr), 1)
        return Standing(horizon, age, recency, citations, by_authors, (citations["ever"] + 3) ** -0.5)

    def __call__(self, question: Question, network: np.ndarray | None) -> Evidence:
        """`network` is the graph network's score of each earlier paper, or None to do without it."""
        graph, query, cites, now = self.graph, question.vectors, question.cites, self.standing(question.day)
        like, lately = Likeness.of(query, self.corpus, now), now.recency["years"]

        # First guesses: papers like the query, what they cite, and what the network favours.
        panels = {"similar": Panel(graph, like.similar, like.closeness[like.similar] ** 2)}
        guesses = [like.similar, panels["similar"].winners(lately)]
        if network is not None:
            favoured = top(network, VOTERS)
            weights = like.closeness[favoured] / np.arange(5, len(favoured) + 5)
            panels["favoured"] = Panel(graph, favoured, weights)
            guesses += [favoured, favoured]
        seeds, trust = _fused(guesses, _SEEDS)

        # Second guesses: what is cited with those, with the draft's references, or by its authors.
        panels["cocited"] = self._citers_panel(seeds, trust, like.affinity, now)
        panels["draft"] = self._citers_panel(cites, np.ones(len(cites)), np.sqrt(like.affinity), now)
        by_authors = self.corpus.matches("authors", query.authors)
        own = _leaders(by_authors * like.affinity)
        panels["authors"] = Panel(graph, own, by_authors[own] * like.affinity[own])
        for name in ("cocited", "draft", "authors"):
            guesses += [panels[name].winners(lately), panels[name].voters[:100]]
        guesses.append(top((like.closeness * now.recency["year"])[: now.horizon], VOTERS))
        papers = np.union1d(_fused(guesses, SHORTLIST)[0], cites)

        references, in_draft = graph.references[papers], np.isin(papers, cites)
        within, text = references[:, papers], self.corpus.text[papers]
        signals = {
            **self._text_signals(papers, query, like),
            **self._citation_signals(papers, references, panels, like, now),
            "seed_meaning": text @ (trust / trust.sum() @ self.corpus.text[seeds]).astype(np.float32),
            "shared_authors": np.log1p(by_authors[papers]),
            "has_authors": np.full(len(papers), len(own) > 0),
            "in_draft": in_draft,
            "draft_size": np.full(len(papers), np.log1p(len(cites))),
            "draft_meaning": text @ text[in_draft].sum(axis=0) / max(len(cites), 1),
            "cited_by_draft": np.log1p(in_draft @ within),
            "cites_draft": np.log1p(within @ in_draft),
        }
        if network is not None:
            signals["network"] = network[papers] - np.logaddexp.reduce(network[favoured])
            signals["network_rank"] = _log_rank(network[papers], network[favoured])
        backdrop = like.overall[: now.horizon] if network is None else network
        return Evidence(papers, signals, np.stack(within.tocoo().coords), like.similar, backdrop)

    def _text_signals(self, papers: np.ndarray, query: Corpus, like: Likeness) -> dict[str, np.ndarray]:
        corpus, nearest = self.corpus, like.similar[:_SEEDS]
        titles = corpus.titles[papers]
        # The authors of the nearest papers are the likeliest to be the query's, or to be read by them.
        circle = _summed(corpus.authors[nearest], like.closeness[nearest])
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
        }

    def _citation_signals(
        self,
        papers: np.ndarray,
        references: csr_array,
        panels: dict[str, Panel],
        like: Likeness,
        now: Standing,
    ) -> dict[str, np.ndarray]:
        citers, count, length = (
            self.graph.cited_by[papers],
            now.citations["ever"][papers] + 1,
            self.lengths[papers],
        )
        expected = np.zeros(len(self.graph), np.float32)  # the query's reference list, as the panels guess it
        for name in ("similar", "cocited", "draft"):
            expected[panels[name].choices] += panels[name].tally(now.recency["years"])
        signals = {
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
        for name, panel in panels.items():
            for memory in ("season", "year", "ever") if name in ("similar", "cocited") else ("year",):
                votes, chance = (
                    panel.votes(papers, now.recency[memory]),
                    panel.chance(papers, now.recency[memory]),
                )
                signals[f"{name}_votes_{memory}"] = _log(votes)
                signals[f"{name}_rate_{memory}"] = np.sqrt(votes / (chance + 0.05))
        return signals

    def _citers_panel(
        self, seeds: np.ndarray, trust: np.ndarray, affinity: np.ndarray, now: Standing
    ) -> Panel:
        """The papers whose references are most like `seeds`. Sharing a rarely cited paper counts more."""
        if not len(seeds):
            return Panel(self.graph, seeds, trust)
        overlap = (trust * np.sqrt(now.rarity[seeds])).astype(np.float32) @ self.graph.cited_by[seeds]
        weights = np.square(overlap) / (self.lengths + 10) * affinity
        voters = _leaders(weights)
        return Panel(self.graph, voters, weights[voters])


def _leaders(scores: np.ndarray) -> np.ndarray:
    """The best papers by a score that is zero for most."""
    scored = np.flatnonzero(scores > 0)
    return scored[top(scores[scored], VOTERS)]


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
    """Each row's product with one sparse row, without laying that out over a million columns."""
    values = looked_up(rows.indices, query.indices, query.data) * rows.data
    return np.bincount(np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr)), values, rows.shape[0])
