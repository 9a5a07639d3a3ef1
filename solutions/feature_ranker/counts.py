"""How often, where and in what company a reference is cited."""

import numpy as np

from .layout import KINDS, Layout


def count_features(layout: Layout) -> dict[str, np.ndarray]:
    group, sentence = layout.group_share, layout.sentence_share
    in_paragraph = np.bincount(layout.paragraph)[layout.paragraph]
    count = layout.total(np.ones_like(group))
    earliness = layout.best(1 - layout.position)
    by_kind = layout.totals_by(layout.kind, len(KINDS), sentence)
    return {
        "mentions.count": count,
        "mentions.none": count == 0,
        "mentions.shared_by_group": layout.total(group),
        "mentions.shared_by_sentence": layout.total(sentence),
        "mentions.shared_by_paragraph": layout.total(1 / in_paragraph),
        "alone.count": layout.total(sentence == 1),
        "alone.best_sentence": layout.best(sentence),
        "alone.best_group": layout.best(group),
        "alone.leads_group": layout.total(sentence * layout.leads_group),
        "spread.paragraphs": layout.distinct(layout.paragraph),
        "spread.sections": layout.distinct(layout.heading),
        "spread.kinds": layout.distinct(layout.kind),
        "discussed.sequel": layout.total(sentence * np.diff(layout.sequel)[:, 0] / 200),
        "discussed.length": layout.total(sentence * np.diff(layout.sentence)[:, 0] / 150),
        "discussed.opens_paragraph": layout.total(sentence * (layout.offset == 0)),
        "section.early": earliness,
        "section.late": layout.total(sentence * (layout.position >= 0.8)),
        **{f"section.{kind}": row for kind, row in zip(KINDS, by_kind, strict=True)},
    }
