"""A comparison for the terminal."""

from common.console import plain, table
from papertrace.comparing.figures import Figures
from papertrace.comparing.validations import Outcome

BREAKDOWNS = {"by_year": "MAP by year", "by_size": "MAP by bibliography size"}


def heading(group: Figures) -> str:
    return plain(f"{group['papers']} papers, {group['protocol']}, {group['labels']} labels")


def group_text(group: Figures) -> str:
    runs = group["runs"]
    header = ["run", "MAP", "95% interval", "MAP alone", "MRR", "to best", "p", "CPU s", "wall s", "settings"]
    rows = [_row(run) for run in runs]
    columns = len(header) - (not any(run["settings"] for run in runs))
    parts = [heading(group), table(header[:columns], [row[:columns] for row in rows])]
    for key, title in BREAKDOWNS.items():
        means = [[run["name"], *run[key].values()] for run in runs]
        parts.append(table([title, *group[key]], [["(papers)", *group[key].values()], *means]))
    return "\n\n".join(parts)


def worst_text(name: str, worst: list[Outcome]) -> str:
    lines = [plain(f"the worst papers of {name}")]
    for paper in worst:
        lines += [
            "",
            plain(f"AP {paper.ap:.3f}  {paper.id}  {paper.title} ({paper.year or 'undated'})"),
            plain(f"  ranked first of {paper.references}: {paper.first or '(no title)'}"),
            *(plain(f"  right: {source}") for source in paper.sources),
        ]
    return "\n".join(lines)


def _row(run: Figures) -> list[object]:
    test = run["against_best"]
    verdict = (
        [f"{test['difference']:+.3f}", "<0.001" if test["p"] < 0.001 else test["p"]] if test else ["", ""]
    )
    return [
        run["name"],
        run["map"],
        "{:.3f} to {:.3f}".format(*run["map_interval"]),
        run["map_alone"],
        run["mrr"],
        *verdict,
        f"{run['cpu_seconds']:.0f}",
        f"{run['seconds']:.0f}",
        ", ".join(f"{key} {value}" for key, value in run["settings"].items()),
    ]
