"""The figures of one group of comparable validations, as plain values that JSON can hold."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from common.metrics import interval
from common.significance import holm, paired_p_value
from papertrace.comparing.validations import Outcome, Validation

Figures = dict[str, Any]
Bands = dict[str, list[int]]  # a column's heading, and the places of its papers

SIZE_LIMITS = (30, 45, 60)
FEWEST_IN_BAND, MOST_BANDS = 20, 8  # thin years are joined to their neighbours


def group_figures(group: Sequence[Validation]) -> Figures:
    """The group's runs, best first."""
    ranked = sorted(group, key=lambda validation: -validation.metrics["map"])
    papers = ranked[0].outcomes
    breakdowns = {"by_year": year_bands(papers), "by_size": size_bands(papers)}
    runs = [_run_figures(validation, group, breakdowns) for validation in ranked]
    differences = [_precisions(validation) - _precisions(ranked[0]) for validation in ranked[1:]]
    for run, own, p in zip(runs[1:], differences, holm(list(map(paired_p_value, differences))), strict=True):
        run["against_best"] = {"difference": float(own.mean()), "interval": interval(own), "p": p}
    counts = {key: {name: len(places) for name, places in bands.items()} for key, bands in breakdowns.items()}
    protocols = ", ".join(sorted({validation.protocol for validation in group}))
    return {"papers": len(papers), "labels": ranked[0].labels, "protocol": protocols, **counts, "runs": runs}


def year_bands(papers: Sequence[Outcome]) -> Bands:
    counts = Counter(paper.year for paper in papers if paper.year)
    fewest = max(FEWEST_IN_BAND, len(papers) / MOST_BANDS)
    spans: list[list[int]] = []
    for year in sorted(counts):
        if not spans or sum(counts[each] for each in spans[-1]) >= fewest:
            spans.append([])
        spans[-1].append(year)
    if len(spans) > 1 and sum(counts[each] for each in spans[-1]) < FEWEST_IN_BAND:
        spans[-2:] = [spans[-2] + spans[-1]]
    names = {year: f"{span[0]}-{span[-1]}" if span[1:] else str(year) for span in spans for year in span}
    return _bands([names.get(paper.year or 0, "undated") for paper in papers], [*names.values(), "undated"])


def size_bands(papers: Sequence[Outcome]) -> Bands:
    names = [f"{low}-{high - 1}" for low, high in zip((1, *SIZE_LIMITS), SIZE_LIMITS, strict=False)]
    names.append(f"{SIZE_LIMITS[-1]}+")
    return _bands([names[bisect_right(SIZE_LIMITS, paper.references)] for paper in papers], names)


def _bands(of_each_paper: list[str], order: list[str]) -> Bands:
    places = defaultdict(list)
    for place, name in enumerate(of_each_paper):
        places[name].append(place)
    return {name: places[name] for name in order if name in places}


def _precisions(validation: Validation) -> np.ndarray:
    return np.array([outcome.ap for outcome in validation.outcomes])


def _run_figures(
    validation: Validation, group: Sequence[Validation], breakdowns: dict[str, Bands]
) -> Figures:
    precisions = _precisions(validation)
    namesakes = [other for other in group if other.name == validation.name]
    return {
        "name": validation.folder.name if len(namesakes) > 1 else validation.name,
        "folder": str(validation.folder),
        "settings": _telling_settings(validation, namesakes, group),
        **validation.metrics,
        "against_best": None,
        **{
            key: {name: float(precisions[places].mean()) for name, places in bands.items()}
            for key, bands in breakdowns.items()
        },
    }


def _telling_settings(
    validation: Validation, namesakes: Sequence[Validation], group: Sequence[Validation]
) -> dict[str, Any]:
    """What a reader needs beside the name: the encoder, the dump, and whatever sets this run apart."""
    settings = {
        key: value
        for key, value in validation.config.items()
        if (value and key in ("encoder", "dblp")) or any(o.config.get(key) != value for o in namesakes)
    }
    mixed = any(other.protocol != validation.protocol for other in group)
    return {"protocol": validation.protocol, **settings} if mixed else settings
