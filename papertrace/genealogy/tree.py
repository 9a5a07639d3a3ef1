"""A lineage cut down to a readable outline: one work a row, under the work that leads to it."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from math import prod

from common.console import plain, table
from papertrace.genealogy.graph import Lineage, Work

OVERVIEW_ROOTS = 5


@dataclass(eq=False)
class Branch:
    work: Work
    probability: float = 1.0  # of the link from its parent
    is_repeat: bool = False  # the work has another row, and its own branches are there
    branches: list["Branch"] = field(default_factory=list)

    def walk(self) -> Iterator["Branch"]:
        yield self
        for branch in self.branches:
            yield from branch.walk()

    def lines(self, indent: str = "") -> Iterator[str]:
        for branch in self.branches:
            joint, below = ("└─", "   ") if branch is self.branches[-1] else ("├─", "│  ")
            work, again = branch.work, " (repeated)" * branch.is_repeat
            yield f"{indent}{joint} {branch.probability:.0%}  {plain(work.name)} ({work.when}){again}"
            yield from branch.lines(indent + below)


@dataclass
class Outline:
    title: str
    forward: bool
    roots: list[Branch]
    left_out: int = 0  # works within reach that have no row

    def text(self) -> str:
        lines = [self.title]
        for root in self.roots:
            lines += [f"{plain(root.work.name)} ({root.work.when})", *root.lines()]
        if self.left_out:
            lines.append(f"and {self.left_out:,} more; a higher --rows shows them")
        elif not any(root.branches for root in self.roots):
            lines.append("The collection gives no likely link in this direction.")
        return "\n".join(lines)


def outline(lineage: Lineage, root: int, *, forward: bool, depth: int, rows: int) -> Outline:
    """The main lines of descent from one work."""
    top = _grow(lineage, root, forward, depth, rows)
    left_out = len(lineage.works) - len({branch.work.id for branch in top.walk()})
    return Outline("What it inspired" if forward else "What it grew out of", forward, [top], left_out)


def overview(lineage: Lineage, *, depth: int, rows: int) -> Outline:
    """The most influential sources, each with an equal share of the rows."""
    roots = lineage.influential(min(OVERVIEW_ROOTS, rows))
    grown = [_grow(lineage, root, True, depth, rows // len(roots)) for root in roots]
    return Outline("The most influential sources, and their main heirs", True, grown)


def ranking(lineage: Lineage, top: int) -> str:
    rows = [
        (f"{lineage.influence(work.id):.1f}", lineage.links.out_degree(work.id), work.when, work.name)
        for work in map(lineage.works.__getitem__, lineage.influential(top))
    ]
    return table(["influence", "papers", "year", "source"], rows)


def _grow(lineage: Lineage, root: int, forward: bool, depth: int, rows: int) -> Branch:
    """Add the likeliest path first. Going forward, an heir with heirs of its own counts for more."""
    links, top, order = lineage.facing(forward), Branch(lineage.works[root]), count()
    waiting: list[tuple[float, int, list[Branch]]] = [(0, next(order), [top])]
    steps_to: dict[int, int] = {}
    for _ in range(rows):
        if not waiting:
            break
        *ancestors, branch = heapq.heappop(waiting)[2]
        if ancestors:
            ancestors[-1].branches.append(branch)
            ancestors[-1].branches.sort(key=lambda sibling: -sibling.probability)
        # A shorter way to a work opens it again, since it leaves more of the depth for what lies beyond.
        branch.is_repeat = steps_to.get(branch.work.id, depth + 1) <= len(ancestors)
        if branch.is_repeat:
            continue
        steps_to[branch.work.id] = len(ancestors)
        if len(ancestors) < depth:
            for work, link in links[branch.work.id].items():
                path = [*ancestors, branch, Branch(lineage.works[work], link["probability"])]
                worth = prod(step.probability for step in path) * (1 + forward * lineage.influence(work))
                heapq.heappush(waiting, (-worth, next(order), path))
    return top
