"""What a paper calls a work that it cites ("BERT", "Wavenet"), and how often that name comes back.

Authors give a callout once and then go on by name, so names count the mentions that callouts miss.
"""

import numpy as np

from .layout import KINDS, Layout
from .words import MIX, NAME_CHARACTERS, Words, codes, highest

_GENERIC = codes("model models method algorithm framework architecture approach")
_PLACES = (*KINDS, "title", "heading", "elsewhere")
_KEPT = (
    "abstract",
    "introduction",
    "related",
    "method",
    "experiments",
    "conclusion",
    "figure",
    "title",
    "heading",
)


def name_features(layout: Layout) -> dict[str, np.ndarray]:
    text = np.frombuffer(layout.text + b" ", np.uint8)
    tokens = Words(layout.text, NAME_CHARACTERS)
    count = len(layout.paper.references)
    if not len(tokens.starts):
        return {f"name.in_{place}": np.zeros(count) for place in (*_KEPT, "text")}
    ends = tokens.ends - (text[tokens.ends - 1] == ord("s"))  # "Transformers" is "Transformer"
    whole = tokens.read(tokens.starts, ends) * MIX + tokens.read(np.maximum(tokens.starts, ends - 8), ends)
    names, name = np.unique(whole, return_inverse=True)
    capitals = (text >= ord("A")) & (text <= ord("Z"))
    capitalised = capitals[tokens.starts] | capitals[tokens.starts + 1] | capitals[ends - 1]

    place = _places(layout, tokens)
    in_text = place < len(KINDS)
    written = np.bincount(name[in_text], capitalised[in_text], len(names))
    is_name = 2 * written > np.bincount(
        name[in_text], minlength=len(names)
    )  # not just a sentence's first word

    owner, token, vote = _claims(layout, tokens, text)
    claims, claim = np.unique(owner * len(names) + name[token], return_inverse=True)
    owner, claimed = np.divmod(claims, len(names))
    votes = np.bincount(claim, vote)
    share = is_name[claimed] * votes / (np.bincount(claimed, votes)[claimed] + 0.25)

    uses = np.bincount(name * len(_PLACES) + place, capitalised | ~in_text, len(names) * len(_PLACES))
    uses = uses.reshape(-1, len(_PLACES))[claimed][:, [_PLACES.index(kept) for kept in _KEPT]]
    uses = np.column_stack([uses, (written[claimed] - 1).clip(0)])
    strongest = np.expm1(highest(owner, share[:, None] * np.log1p(uses), count))
    return {f"name.in_{place}": column for place, column in zip((*_KEPT, "text"), strongest.T, strict=True)}


def _places(layout: Layout, tokens: Words) -> np.ndarray:
    """For each token, its index in `_PLACES`."""
    title, heading, elsewhere = range(len(KINDS), len(_PLACES))
    starts = [*layout.paragraphs[:, 0], *layout.title_and_abstract[:, 0], layout.title_and_abstract[1, 1]]
    starts += [layout.titles[0, 0], len(layout.text)]
    return np.repeat(
        [*layout.paragraph_kinds, title, elsewhere, heading, elsewhere],
        np.diff(tokens.within(np.array(starts))),
    )


def _claims(layout: Layout, tokens: Words, text: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Reference, token and weight for each token that stands before a callout, or before a title's colon."""
    first, last = tokens.within(layout.lead_in).T
    last = last - 1 - np.isin(tokens.codes[last - 1], _GENERIC)
    cited = last >= first
    opener, end = tokens.within(layout.titles).T
    titled = np.flatnonzero((opener < end) & (text[tokens.ends[opener % len(tokens.ends)]] == ord(":")))
    return (
        np.concatenate([layout.owner[cited], titled]),
        np.concatenate([last[cited], opener[titled]]),
        np.concatenate([layout.group_share[cited], np.full(len(titled), 2.0)]),
    )
