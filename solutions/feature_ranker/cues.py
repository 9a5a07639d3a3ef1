"""Words near a callout that say why the work is cited."""

import numpy as np

from .layout import KINDS, Layout
from .words import Lexicon, sums

CUES = {
    "inspired": "inspir* motivat* borrow* analog* reminisc* spirit insight* idea*",
    "builds_on": "build* built extend* extension* generaliz* variant* modif* adapt* augment* upon basis",
    "follows": "follow* adopt*",
    "based": "based",
    "uses": "use used uses using employ* apply* applie* leverag* utiliz* implement*",
    "similar": "similar* same like closest closely resembl*",
    "contrasts": "unlike contrast* differ* instead whereas",
    "compares": "compar* outperform* baseline* versus",
    "limits": "however limit* suffer* fail* cannot drawback* despite although",
    "proposed": "propos* introduc* present*",
    "original": "original* first pioneer* seminal standard vanilla",
    "recent": "recent*",
    "prior": "previous* prior earlier",
    "best": "art sota best",
    "data": "dataset* benchmark* corpus corpora",
    "tool": "optimize* library toolkit simulator* pytorch tensorflow adam rate",
    "example": "such example* including many various several",
    "refers": "detail* describ* refer* see",
    "we": "we us",
    "our": "our ours",
    "this_paper": "paper contribution* propose",
    "preposition": "in by of from to al following and with",
}
_LEXICON = Lexicon(CUES.values())
_NUMBER = {name: number for number, name in enumerate(CUES)}
_WORDING = list(CUES)[:-2]


def cue_features(layout: Layout) -> dict[str, np.ndarray]:
    bits = np.append(_LEXICON.bits(layout.vocabulary)[layout.word_ids], np.uint64(0))
    group, sentence = layout.group_share, layout.sentence_share

    def cues_in(word_spans: np.ndarray) -> np.ndarray:
        """A row a cue and a column a span: whether the span holds the cue."""
        order = word_spans[:, 0].argsort()  # `reduceat` also reads from each span to the next
        found = np.empty(len(order), np.uint64)
        found[order] = np.bitwise_or.reduceat(bits, word_spans[order].ravel())[::2]
        found *= word_spans[:, 0] < word_spans[:, 1]
        return (found >> np.arange(len(CUES), dtype=np.uint64)[:, None]) & 1 > 0

    lead_in = layout.words.within(layout.lead_in)
    in_sentence = cues_in(layout.words.within(layout.sentence))
    features = {}
    for place, found, weight in (
        ("sentence", in_sentence, np.sqrt(sentence)),
        ("lead_in", cues_in(lead_in), np.sqrt(group)),
    ):
        for name, row in zip(_WORDING, found, strict=False):
            features[f"cue.{name}.{place}"] = layout.total(row * weight)

    paragraphs = layout.words.within(layout.paragraphs)
    first_person = sums(bits & (1 << _NUMBER["we"] | 1 << _NUMBER["our"]) > 0, paragraphs)
    density = (first_person / (np.diff(paragraphs)[:, 0] + 1))[layout.paragraph]
    states_aim = cues_in(paragraphs)[_NUMBER["this_paper"], layout.paragraph] & (density > 0)
    in_introduction = layout.kind == KINDS.index("introduction")
    last_word = np.column_stack([np.maximum(lead_in[:, 0], lead_in[:, 1] - 1), lead_in[:, 1]])
    is_noun = cues_in(last_word)[_NUMBER["preposition"]] | (np.diff(layout.lead_in)[:, 0] < 25)
    speaks_of_us = in_sentence[_NUMBER["we"]] | in_sentence[_NUMBER["our"]]
    return features | {
        "own_work.first_person": layout.total(group * density * 30),
        "own_work.aim": layout.total(group * states_aim),
        "own_work.aim_in_introduction": layout.total(group * states_aim * in_introduction),
        "own_work.we_in_introduction": layout.total(np.sqrt(sentence) * speaks_of_us * in_introduction),
        "discussed.as_noun": layout.total(group * is_noun),  # "as in [3]", not "parsing [3]"
    }
