"""An outline drawn on a timeline. Each work has a row to itself, so no two labels can overlap."""

from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from common.console import plain
from common.files import replacing
from papertrace.genealogy.tree import Branch, Outline

ROW, COLUMN, LEAST_WIDTH = 0.27, 0.5, 4.5  # inches
LONGEST_LABEL = 84
INK, QUIET, ACCENT, BAND = "#1f2528", "#6b757a", "#0f6a67", "#f3f1ea"
STYLE = {"text.parse_math": False, "svg.fonttype": "none", "font.size": 9}  # "$" in a title is no formula
KEY = "● in the collection    ○ only cited    A percentage is the probability of the link that ends there."


def draw(outline: Outline, path: Path) -> None:
    rows = [branch for root in outline.roots for branch in root.walk()]
    # Years without a work get no column, so that one old book does not squeeze the rest.
    years: list[int | None] = [*sorted({row.work.year for row in rows if row.work.year})]
    if not all(row.work.year for row in rows):
        years.insert(len(years) if outline.forward else 0, None)
    with rc_context(STYLE):  # type: ignore[arg-type]
        axes = _timeline(years, len(rows))
        way = 1 if outline.forward else -1

        def place(branch: Branch, parent: tuple[float, int] | None) -> None:
            column = years.index(branch.work.year)
            x, y = column - 0.3 * way, rows.index(branch)
            if parent and round(parent[0]) == column:  # step aside from a parent of the same year
                x = column + way * min(way * (parent[0] - column) + 0.25, 0.45)
            if parent:
                width = 0.5 + 2.2 * branch.probability
                axes.plot([parent[0]] * 2, [parent[1], y], color=ACCENT, lw=0.7)
                axes.plot([parent[0], x], [y, y], color=ACCENT, lw=width, solid_capstyle="butt")
            _mark(axes, branch, x, y, way, is_root=not parent)
            for child in branch.branches:
                place(child, (x, y))

        for root in outline.roots:
            place(root, None)
        _caption(axes, outline)
        with replacing(path) as temporary:
            axes.figure.savefig(temporary, dpi=130, bbox_inches="tight", pad_inches=0.25)  # type: ignore[union-attr]


def _timeline(years: list[int | None], rows: int) -> Axes:
    columns = max(len(years), 1)
    axes = Figure((max(COLUMN * columns, LEAST_WIDTH), ROW * (rows + 1))).add_axes(
        (0, 0, 1, 1), frameon=False
    )
    axes.set(xlim=(-0.5, columns - 0.5), ylim=(rows, -1), yticks=[])
    axes.set_xticks(range(len(years)), [str(year or "?") for year in years])
    axes.tick_params(length=0, labeltop=True, labelbottom=rows > 12, labelcolor=QUIET)
    for column in range(0, len(years), 2):
        axes.axvspan(column - 0.5, column + 0.5, color=BAND, lw=0)
    return axes


def _mark(axes: Axes, branch: Branch, x: float, y: int, way: int, is_root: bool) -> None:
    work = branch.work
    fill = ACCENT if work.file else "white"
    axes.plot(x, y, "o", ms=9 if is_root else 6, mec=ACCENT, mfc=fill, zorder=4, clip_on=False)
    name = plain(work.name)
    name = name if len(name) <= LONGEST_LABEL else name[: LONGEST_LABEL - 1].rstrip() + "…"
    name += f" ({work.when})" * work.year_is_estimate + " (repeated)" * branch.is_repeat
    parts = [name] if is_root else [f"{branch.probability:.0%}", name]
    axes.annotate(
        "  ".join(parts[::way]),
        (x, y),
        (9 * way, 0),
        textcoords="offset points",
        ha="left" if way > 0 else "right",
        va="center",
        color=QUIET if branch.is_repeat else INK,
        weight="bold" if is_root else "normal",
    )


def _caption(axes: Axes, outline: Outline) -> None:
    """The title and the key, flush with the side that the roots are on."""
    side, align = (0, "left") if outline.forward else (1, "right")
    key = KEY + f" Works left out: {outline.left_out:,}." * bool(outline.left_out)
    for text, height, offset, size in (outline.title, 1, 26, 13), (key, 0, -32, 8):
        colour = INK if height else QUIET
        axes.annotate(
            text, (side, height), (0, offset), "axes fraction", "offset points", ha=align, size=size, c=colour
        )
