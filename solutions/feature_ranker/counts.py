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
        **_nearness_to_aim(layout),
        **{f"section.{kind}": row for kind, row in zip(KINDS, by_kind, strict=True)},
    }


def _nearness_to_aim(layout: Layout) -> dict[str, np.ndarray]:
    """An introduction narrows toward "In this paper, we...", so the works cited near that matter most."""
    aim = -np.inf if layout.aim is None else layout.aim
    distance, weight = layout.sentence[:, 0] - aim, np.sqrt(layout.group_share)
    close, is_before = weight * np.exp(-abs(distance) / 500), distance < -100
    return {
        "section.just_before_aim": layout.total(close * is_before),
        "section.just_after_aim": layout.total(close * ~is_before),
        "section.near_aim": layout.total(weight * np.exp(-abs(distance) / 2000)),
    }
