"""The `compare` command: validations side by side."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from common.console import note
from common.files import write_json
from papertrace.checks import require_at_least, require_picture


def compare(
    *names: str,
    runs: str = "runs",
    worst: str | None = None,
    top: int = 10,
    chart: str | None = None,
    out: str | None = None,
) -> list[dict[str, Any]]:
    """Print a table and draw a chart of validations. Those scored on different papers are never mixed.

    "MAP alone" is before monogr entries are moved last. "p" is of a paired test against the best run.

    Args:
        names: The validations to compare, by name or folder name. It defaults to all.
        runs: Where validations are kept.
        worst: Also list the papers on which this validation did worst.
        top: How many of them.
        chart: The picture to write, as .png, .svg or .pdf. It defaults to RUNS/comparison.png.
        out: Also write every figure to this JSON file.
    """
    require_picture(chart=chart)
    require_at_least(1, top=top)
    from papertrace.comparing.chart import draw_comparison
    from papertrace.comparing.figures import group_figures
    from papertrace.comparing.text import group_text, worst_text
    from papertrace.comparing.validations import comparable_groups, read_validations, require_name

    groups = comparable_groups(read_validations(Path(runs)), names)
    if worst is not None:
        require_name([validation for group in groups for validation in group], worst)
    if len(groups) > 1:
        note(f"{len(groups)} different sets of papers or labels were scored, so each has a table of its own")
    report, texts = [], []
    for group in groups:
        figures = group_figures(group)
        texts.append(group_text(figures))
        for validation in (each for each in group if worst is not None and each.is_called(worst)):
            papers = sorted(validation.outcomes, key=lambda outcome: outcome.ap)[:top]
            figures.setdefault("worst", {})[validation.folder.name] = list(map(asdict, papers))
            texts.append(worst_text(validation.folder.name, papers))
        report.append(figures)
    print("\n\n\n".join(texts))
    if out:
        write_json(Path(out), report)
    picture = Path(chart) if chart else Path(runs, "comparison.png")
    draw_comparison(report, picture)
    note(f"the chart is {picture}")
    return report
