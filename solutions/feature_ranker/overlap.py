"""What a reference's title and citing sentences have in common with the paper's own words."""

import numpy as np

from .layout import Layout
from .words import STOP_WORDS, highest, members, stem, sums


class Terms:
    """The stems of the words that carry meaning, and the pairs of them that stand side by side."""

    def __init__(self, layout: Layout) -> None:
        meaningful = ~np.isin(layout.vocabulary, STOP_WORDS)[layout.word_ids]
        self.starts = layout.words.starts[meaningful]
        stems = np.unique(stem(layout.vocabulary), return_inverse=True)[1]
        self.single = stems[layout.word_ids[meaningful]]
        self.paired = np.unique(self.single << 32 | np.roll(self.single, -1), return_inverse=True)[1]

    def within(self, spans: np.ndarray) -> np.ndarray:
        return self.starts.searchsorted(spans)


def overlap_features(layout: Layout) -> dict[str, np.ndarray]:
    terms = Terms(layout)
    titles, own = terms.within(layout.titles), terms.within(layout.title_and_abstract)
    features = _title_features("word", terms.single, titles, own)
    features |= _title_features("phrase", terms.paired, _less_last(titles), _less_last(own))
    features["title.length"] = np.diff(titles)[:, 0]

    # With no corpus to count in, a term is rare if few of this paper's citing sentences and titles use it.
    sentences, lead_ins = terms.within(layout.sentence), terms.within(layout.lead_in)
    documents = np.concatenate([sentences[np.unique(sentences[:, 0], return_index=True)[1]], titles])
    frequency = _tally(terms.single, documents)
    rarity = (np.log((len(documents) + 1) / (1 + frequency)).clip(0) + 0.5)[terms.single] ** 2
    for name, span in zip(("title", "abstract"), own[:, None], strict=True):
        shared = rarity * (_tally(terms.single, span) > 0)[terms.single]

        def cosine(spans: np.ndarray, shared: np.ndarray = shared, span: np.ndarray = span) -> np.ndarray:
            return 5 * sums(shared, spans) / np.sqrt(sums(rarity, spans) * sums(rarity, span) + 1)

        of_sentences, of_lead_ins = cosine(sentences), cosine(lead_ins)
        features |= {
            f"title.like_{name}": cosine(titles),
            f"context.like_{name}": layout.total(of_sentences * layout.sentence_share),
            f"context.most_like_{name}": layout.best(of_sentences),
            f"context.lead_in_like_{name}": layout.total(of_lead_ins * layout.group_share),
            f"context.lead_in_most_like_{name}": layout.best(of_lead_ins),
        }
    return features


def _title_features(
    unit: str, terms: np.ndarray, titles: np.ndarray, own: np.ndarray
) -> dict[str, np.ndarray]:
    """How much the paper uses each title's terms, above all those that few other titles have."""
    owners, places = members(titles)
    used, count = terms[places], len(titles)
    in_text = np.log1p(np.bincount(terms[: own[0, 0]], minlength=terms.max(initial=0) + 1))[used]
    rarity = 1 / np.bincount(used)[used]
    return {
        f"title.{unit}s_in_text": np.bincount(owners, in_text, count) / (np.diff(titles)[:, 0] + 1),
        f"title.best_{unit}_in_text": highest(owners, in_text, count),
        f"title.rare_{unit}_in_text": highest(owners, in_text * rarity, count),
        f"title.{unit}s_not_in_text": np.bincount(owners, in_text == 0, count),
        f"title.{unit}s_in_title": np.bincount(owners, rarity * (_tally(terms, own[:1]) > 0)[used], count),
        f"title.{unit}s_in_abstract": np.bincount(owners, rarity * (_tally(terms, own[1:]) > 0)[used], count),
    }


def _tally(terms: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """How often each term stands in these spans."""
    return np.bincount(terms[members(spans)[1]], minlength=terms.max(initial=0) + 1)


def _less_last(spans: np.ndarray) -> np.ndarray:
    """A pair is known by its first term, so a span's last term starts none."""
    return np.column_stack([spans[:, 0], np.maximum(spans[:, 0], spans[:, 1] - 1)])
