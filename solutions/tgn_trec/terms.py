"""What the query's terms say one at a time. Papers that use a phrase tend to cite the paper that coined it,
however little else they have in common, and a cosine over whole texts averages that away."""

import numpy as np
from scipy.sparse import csr_array

from common.graph.metrics import top

from .search import Search, typical_best

_KEY_WORDS = 30  # the query's other words are common, so they say little and are slow to count


def term_signals(search: Search) -> dict[str, np.ndarray]:
    corpus, query, recency = search.corpus, search.question.vectors, search.now.recency["years"]
    citers = search.graph.cited_by[search.papers].multiply(recency).T.tocsr()
    phrases = corpus.holders("phrases", query.phrases.indices)
    words = corpus.holders("words", query.words.indices[top(query.words.data, _KEY_WORDS)]).astype(bool)
    signals = _shared_phrases(search, phrases, recency)
    for name, holders in (("phrase", phrases), ("word", words)):
        signals[f"{name}_habit"], signals[f"{name}_lift"] = associations(holders, citers, recency)
    return signals


def associations(holders: csr_array, citers: csr_array, recency: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How surely the users of some term cite a paper, and how much its citers favour the terms on the whole.

    `holders` has a row for each term, and `citers` a column for each paper, weighted by `recency`.
    """
    users, both = (holders @ recency)[:, None], (holders @ citers).toarray()
    habit = np.square(both / (users + 2)).sum(axis=0) ** 0.25
    share_of_citers, share_of_all = both / (citers.sum(axis=0) + 5), (users + 1) / recency.sum()
    return habit, np.log1p(share_of_citers / share_of_all).sum(axis=0) / max(len(users), 1)


def _shared_phrases(search: Search, holders: csr_array, recency: np.ndarray) -> dict[str, np.ndarray]:
    """Nearly a TF-IDF cosine. Phrases are too many to keep an IDF for, so it is counted for each query."""
    idf = np.log((recency.sum() + 2) / (holders @ recency + 1))
    lengths = np.sqrt(np.diff(search.corpus.phrases.indptr) + 10, dtype=np.float32)
    shared = (np.square(idf) @ holders / lengths)[: search.now.horizon] / (np.linalg.norm(idf) + 1)
    return {
        "phrases": np.sqrt(shared[search.papers]),
        "phrases_share": shared[search.papers] / typical_best(shared),
    }
