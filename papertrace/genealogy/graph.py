"""Works, and the links from each source to the papers that grew out of it."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import networkx as nx

from common.console import plain
from common.errors import UserError
from common.files import replacing
from common.knowledge.keys import folded
from papertrace.sources.batch import unsuffixed
from papertrace.sources.results import Failure


@dataclass
class Work:
    id: int
    title: str
    authors: list[str]
    year: int | None
    year_is_estimate: bool = False  # it is that of the paper's newest reference
    file: str | None = None  # None for a work that the collection only cites

    @property
    def name(self) -> str:
        return self.title or self.file or "Untitled"

    @property
    def when(self) -> str:
        return f"{'c. ' * self.year_is_estimate}{self.year or 'undated'}"


@dataclass
class Lineage:
    works: dict[int, Work]
    links: nx.DiGraph  # source -> heir, each with its "probability"
    files: dict[str, int] = field(default_factory=dict)  # the work that each traced file holds
    failures: list[Failure] = field(default_factory=list)

    def summary(self) -> str:
        inside = sum(bool(self.works[source].file) for source, _ in self.links.edges)
        return (
            f"{len(self.files):,} papers have {len(self.links.edges):,} links to likely sources, "
            f"{inside:,} of them to papers in the collection"
        )

    def find(self, query: str) -> int:
        """The work that a file, a file's name, a title or a part of a title names."""
        by_file = {
            number
            for file, number in self.files.items()
            if query in (Path(file).name, unsuffixed(Path(file)).name)
            or (Path(file).name == Path(query).name and Path(file).resolve() == Path(query).resolve())
        }
        wanted = folded(query)
        partly = [number for number, work in self.works.items() if wanted and wanted in folded(work.title)]
        wholly = [number for number in partly if folded(self.works[number].title) == wanted]
        found = sorted(by_file or wholly or partly, key=self.influence, reverse=True)
        if not found:
            raise UserError(f"no paper or likely source in the collection has the file or title {query!r}")
        if len(found) > 1 and (by_file or not wholly):
            names = "; ".join(self.works[n].file or "" if by_file else self.works[n].name for n in found[:3])
            raise UserError(f"{query!r} fits {len(found)} works, so give more of it: {names}")
        return found[0]

    def influence(self, work: int) -> float:
        """The expected number of the collection's papers that grew out of this work."""
        return float(self.links.out_degree(work, "probability"))

    def influential(self, top: int | None = None) -> list[int]:
        sources = (work for work, heirs in self.links.out_degree if heirs)
        return sorted(sources, key=self.influence, reverse=True)[:top]

    def facing(self, forward: bool) -> nx.DiGraph:
        """The links, pointing the way that a walk goes."""
        return self.links if forward else self.links.reverse(copy=False)

    def around(self, root: int, *, forward: bool = False, depth: int = 3) -> "Lineage":
        """What `root` grew out of or, `forward`, what it inspired, within `depth` steps."""
        reached = nx.single_source_shortest_path_length(self.facing(forward), root, depth)
        return Lineage({work: self.works[work] for work in reached}, self.links.subgraph(reached).copy())

    def as_dict(self) -> dict[str, list[dict[str, Any]]]:
        """The works, most influential first, and the links."""
        order = sorted(self.works, key=self.influence, reverse=True)
        return {
            "works": [
                asdict(self.works[work]) | {"influence": round(self.influence(work), 6)} for work in order
            ],
            "links": [{"source": a, "heir": b, **data} for a, b, data in self.links.edges(data=True)],
        }

    def write_graphml(self, path: Path) -> None:
        graph = self.links.copy()
        for work in self.as_dict()["works"]:
            work |= {"label": self.works[work["id"]].name, "authors": "; ".join(work["authors"])}
            known = {key: plain(v) if isinstance(v, str) else v for key, v in work.items() if v is not None}
            graph.add_node(known.pop("id"), **known)
        with replacing(path) as temporary:
            nx.write_graphml(graph, temporary)
