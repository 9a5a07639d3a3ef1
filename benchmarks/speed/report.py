"""The measurements as Markdown."""

from collections.abc import Iterable, Sequence

from speed.axes import AXIS
from speed.inputs import Size
from speed.measuring import Cost, Row


def tables(rows: dict[Size, list[Row]], cpu: bool) -> str:
    """One table with a column a size, and one of the axes."""
    by_name: dict[str, dict[Size, Row]] = {}
    for size, own in rows.items():
        for row in own:
            by_name.setdefault(row.name, {})[size] = row
    sized, grown = [], []
    for name, at in by_name.items():
        first = next(iter(at.values()))
        if name.startswith(AXIS):
            costs = first.floor.cost, first.cost
            times = (_duration(cost, cpu) for cost in costs)
            grown.append([name.removeprefix(AXIS), first.floor.name, *times, _ratio(*costs, cpu)])
        else:
            cells = (_cell(at[size], cpu) if size in at else "" for size in rows)
            growth = _ratio(at["real"].cost, at["10x"].cost, cpu) if {"real", "10x"} <= at.keys() else ""
            sized.append([name, first.floor.name, *cells, growth])
    return "\n\n".join(
        _markdown(header, body)
        for header, body in (
            (["", "floor", *rows, "10x / real"], sized),
            (["axis", "from", "time", "at ten times", "growth"], grown),
        )
        if body
    )


def line(size: Size, row: Row, cpu: bool) -> str:
    return f"{size:<6}{row.name}: {_cell(row, cpu)}; {row.floor.name}: {_duration(row.floor.cost, cpu)}"


def _cell(row: Row, cpu: bool) -> str:
    return f"{_duration(row.cost, cpu)}, {_ratio(row.floor.cost, row.cost, cpu)}, {row.cost.peak_mib:,} MiB"


def _seconds(cost: Cost, cpu: bool) -> float:
    return cost.cpu_seconds if cpu else cost.seconds


def _duration(cost: Cost, cpu: bool) -> str:
    seconds = _seconds(cost, cpu)
    return f"{1000 * seconds:.3g} ms" if seconds < 0.9995 else f"{seconds:.1f} s"


def _ratio(base: Cost, cost: Cost, cpu: bool) -> str:
    return f"{_seconds(cost, cpu) / _seconds(base, cpu):.1f}x"


def _markdown(header: Sequence[str], body: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, ["---"] * len(header), *body))
