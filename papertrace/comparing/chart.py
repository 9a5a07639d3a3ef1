"""A comparison as a picture: a row of three panels for each group."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matplotlib import colormaps, rc_context
from matplotlib.figure import Figure

from common.console import plain
from common.files import replacing
from papertrace.comparing.figures import Figures
from papertrace.comparing.text import BREAKDOWNS, heading

_STYLE: Any = {
    "text.parse_math": False,  # a "$" in a run's name is a dollar sign
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": "medium",
}


def draw_comparison(groups: Sequence[Figures], path: Path) -> None:
    heights = [max(3.2, 1.2 + 0.32 * len(group["runs"])) for group in groups]
    with rc_context(_STYLE), replacing(path) as temporary:
        figure = Figure(figsize=(13, sum(heights)), layout="constrained")
        rows = figure.subfigures(len(groups), squeeze=False, height_ratios=heights)[:, 0]
        for row, group in zip(rows, groups, strict=True):
            row.suptitle(heading(group), fontweight="bold")
            overall, *panels = row.subplots(1, 3, width_ratios=[1.1, 1.2, 1])
            _draw_overall(overall, group["runs"])
            for axes, key in zip(panels, BREAKDOWNS, strict=True):
                _draw_breakdown(axes, group, key)
        figure.savefig(temporary, dpi=110)


def _look(place: int) -> dict[str, Any]:
    """The first panel is the legend of the other two."""
    return {"color": colormaps["tab10"](place % 10), "marker": "osD^v"[place // 10 % 5]}


def _draw_overall(axes: Any, runs: list[Figures]) -> None:
    for place, run in enumerate(runs):
        axes.hlines(place, *run["map_interval"], color=_look(place)["color"])
        axes.plot(run["map"], place, **_look(place))
        end = (run["map_interval"][1], place)
        axes.annotate(f"{run['map']:.3f}", end, (5, 0), textcoords="offset points", va="center")
    axes.set_yticks(range(len(runs)), [plain(run["name"]) for run in runs])
    right = max(run["map_interval"][1] for run in runs) * 1.2 or 1
    axes.set(title="MAP, with its 95% interval", xlim=(0, right), ylim=(len(runs) - 0.5, -0.5))


def _draw_breakdown(axes: Any, group: Figures, key: str) -> None:
    bands = list(group[key])
    ordered = len(bands) - ("undated" in bands)
    for place, run in enumerate(group["runs"]):
        means = list(run[key].values())
        axes.plot(means[:ordered], **_look(place))
        axes.plot(range(ordered, len(bands)), means[ordered:], **_look(place))
    labels = [f"{band}\n({count})" for band, count in group[key].items()]
    axes.set_xticks(range(len(bands)), labels, fontsize="small" if len(bands) < 7 else "xx-small")
    top = max(max(run[key].values()) for run in group["runs"]) * 1.08 or 1
    axes.set(title=f"{BREAKDOWNS[key]} (papers)", xlim=(-0.5, len(bands) - 0.5), ylim=(0, top))
    axes.grid(axis="y", alpha=0.3)
