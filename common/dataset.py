"""A data folder in the organisers' layout. Only the train file and its papers' XML must be there."""

import gc
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from common.console import note, progress
from common.errors import UserError
from common.files import fingerprint, read_json
from common.labels import Example, LabelKind, mark_sources
from common.paper import Paper
from common.splits import identity
from common.submission import list_length, positions, read_submission
from common.tei import read_tei

LISTS = {
    "train": "paper_source_trace_train_ans.json",
    "valid": "paper_source_trace_valid_wo_ans.json",
    "test": "paper_source_trace_test_wo_ans.json",
}
RULE_LABELS = "paper_source_gen_by_rule.json"
SAMPLE_MARK = "INVENTED.md"


@dataclass(frozen=True)
class Record:
    """What a list says of one paper. The labellers' own fields are left behind, so no model can read them."""

    id: str
    title: str
    year: int | None
    sources: tuple[str, ...]  # titles; none outside train


def read_records(path: Path, *, labelled: bool) -> list[Record]:
    rows = read_json(path)
    if not isinstance(rows, list) or not rows:
        raise UserError(f"{path} must be a JSON list of papers, and not an empty one")
    records: dict[str, Record] = {}
    for number, row in enumerate(rows, 1):
        record = _read_record(row, labelled, f"{path}, paper {number}")
        if records.setdefault(record.id, record) != record:
            raise UserError(f"{path} lists paper {record.id} twice, and differently; keep one")
    return list(records.values())


def _read_record(row: Any, labelled: bool, place: str) -> Record:
    if not isinstance(row, dict) or not isinstance(row.get("_id"), str | int):
        raise UserError(f'{place}: it has no "_id"')
    sources = row.get("refs_trace") if labelled else []
    if not isinstance(sources, list) or not all(isinstance(s, dict) and s.get("title") for s in sources):
        raise UserError(f'{place}: "refs_trace" must list its sources, each with a "title"')
    if any(isinstance(r.get(key), list | dict) for r in (row, *sources) for key in ("title", "year")):
        raise UserError(f"{place}: a title or year must be one text or number")
    year = re.search(r"(?<!\d)\d{4}(?!\d)", str(row.get("year")))
    if not year and row.get("year"):
        raise UserError(f"{place}: cannot read the year {row['year']!r:.40}; write it with four digits")
    titles = tuple(str(source["title"]).strip() for source in sources)
    title = str(row.get("title") or "").encode(errors="replace").decode()  # it may end in half a character
    return Record(str(row["_id"]).strip(), title, int(year[0]) if year else None, titles)


class Dataset:
    """Files are found by name, at any depth. Each listed paper is read once."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        if not self.folder.is_dir():
            raise UserError(
                f"there is no data folder {folder}; run `papertrace download_data`, or pass --data"
            )
        self._files: dict[str, Path] = {}
        for path in sorted(_files_under(self.folder), key=lambda path: (len(path.parts), str(path))):
            self._files.setdefault(path.name.lower(), path)
        self.xml = {
            re.sub(r"(\.grobid)?(\.tei)?\.xml$", "", path.name, flags=re.IGNORECASE): path
            for name, path in self._files.items()
            if name.endswith(".xml") and not re.search(r" \(\d+\)\.xml$", name)  # a second download's copy
        }
        self.splits = [split for split, name in LISTS.items() if name in self._files]
        self._records: dict[str, list[Record]] = {}
        self._papers: dict[str, list[Paper]] = {}

    @property
    def is_sample(self) -> bool:
        return "train" in self.splits and self._files[LISTS["train"]].with_name(SAMPLE_MARK).exists()

    def describe(self) -> str:
        found = [f"{len(self.records(split))} {split} papers" for split in self.splits]
        found += ["rule labels"] * (RULE_LABELS in self._files) + [f"{len(self.xml)} XML files"]
        return f"{self.folder}{' (invented sample)' * self.is_sample}: {', '.join(found)}"

    def records(self, split: str) -> list[Record]:
        if split not in self.splits:
            raise UserError(f"{self.folder} has no {LISTS[split]}; add it, or pass another --data")
        if split not in self._records:
            self._records[split] = read_records(self._files[LISTS[split]], labelled=split == "train")
        return self._records[split]

    def paths(self, split: str) -> list[Path]:
        ids = [record.id for record in self.records(split)]
        if missing := [paper_id for paper_id in ids if paper_id not in self.xml]:
            raise UserError(
                f"{self.folder} lacks the XML of {len(missing)} {split} papers, such as {missing[0]}.xml; "
                f"add it, or take the paper out of {LISTS[split]}"
            )
        return [self.xml[paper_id] for paper_id in ids]

    def papers(self, split: str) -> list[Paper]:
        if split not in self._papers:
            papers = read_papers(progress(self.paths(split), f"reading {split}"))
            self._papers[split] = list(map(with_record, papers, self.records(split)))
            if gaps := [paper for paper in papers if paper.gap]:
                note(f"{len(gaps)} {split} papers give little to go on, such as {gaps[0].id}: {gaps[0].gap}")
        return self._papers[split]

    def examples(self, kind: LabelKind = "official") -> list[Example]:
        """The train papers. Those in which no entry matches a source are named, and left out."""
        examples = [
            Example(paper, mark_sources(paper, record.sources, kind))
            for paper, record in zip(self.papers("train"), self.records("train"), strict=True)
        ]
        unmarked = [example.paper.id for example in examples if not example.labels.any()]
        if len(unmarked) == len(examples):
            raise UserError(f'no title under "refs_trace" in {LISTS["train"]} matches a bibliography entry')
        if unmarked:
            note(f"left out, as none of their sources is in their bibliography: {', '.join(unmarked)}")
        return [example for example in examples if example.labels.any()]

    def corpus(self) -> Iterator[Paper]:
        """Every paper in the folder, without labels. Those on no list are read one at a time."""
        for split in self.splits:
            yield from self.papers(split)
        listed = {record.id for split in self.splits for record in self.records(split)}
        for paper_id in progress(sorted(self.xml.keys() - listed), "reading the corpus"):
            yield read_tei(self.xml[paper_id])

    def rule_examples(self) -> Iterator[Example]:
        """The rule-labelled papers whose XML is here, less any that is also on a list."""
        listed = {key for split in self.splits for p in self.papers(split) for key in (p.id, identity(p))}
        for paper_id, sources in progress(self.rule_labels.items(), "reading rule-labelled papers"):
            if paper_id in self.xml and paper_id not in listed:
                paper = read_tei(self.xml[paper_id])
                labels = np.array([str(place) in sources for place in positions(paper)], dtype=bool)
                if labels.any() and identity(paper) not in listed:
                    yield Example(paper, labels)

    @cached_property
    def rule_labels(self) -> dict[str, dict[str, str]]:
        labels = read_json(self._files[RULE_LABELS]) if RULE_LABELS in self._files else {}
        if not isinstance(labels, dict) or not all(isinstance(own, dict) for own in labels.values()):
            raise UserError(f"{self._files[RULE_LABELS]} must map paper ids to {{entry number: title}}")
        return labels

    def list_lengths(self, split: str) -> dict[str, int]:
        """How many scores the leaderboard wants for each paper. Its example file, if here, decides."""
        if example := self._example_file(split):
            given = read_submission(example)
            if given.keys() != {record.id for record in self.records(split)}:
                raise UserError(
                    f"{example} and {LISTS[split]} list different papers; mend or remove the first"
                )
            return {paper_id: len(scores) for paper_id, scores in given.items()}
        return {paper.id: list_length(paper) for paper in self.papers(split)}

    def files(self, split: str) -> list[Path]:
        """All that decides a split's papers, labels and list lengths."""
        paths = self.paths(split)
        return [self._files[LISTS[split]], *filter(None, [self._example_file(split)]), *paths]

    def corpus_files(self) -> list[Path]:
        lists = [self._files[name] for name in (*LISTS.values(), RULE_LABELS) if name in self._files]
        return [*lists, *(self.xml[paper_id] for paper_id in sorted(self.xml))]

    def holds(self, path: Path) -> bool:
        """Whether `path` is one of the files that commands read from this folder."""
        read = [*self.corpus_files(), *filter(None, map(self._example_file, self.splits))]
        return path.exists() and any(map(path.samefile, filter(Path.exists, read)))

    def fingerprint(self, split: str) -> str:
        return fingerprint(self.files(split))

    def _example_file(self, split: str) -> Path | None:
        return self._files.get(f"submission_example_{split}.json")


def _files_under(folder: Path) -> Iterator[Path]:
    """Hidden files are passed over. Links are followed, to each folder once."""
    seen = set()
    for parent, children, names in os.walk(folder, followlinks=True):
        real = Path(parent).resolve()
        children[:] = [] if real in seen else sorted(name for name in children if not name.startswith("."))
        if real not in seen:
            yield from (Path(parent, name) for name in names if not name.startswith("."))
        seen.add(real)


def with_record(paper: Paper, record: Record) -> Paper:
    """A list's title and year come from a catalogue, and are surer than what GROBID found in the PDF."""
    paper.id, paper.title, paper.year = record.id, record.title or paper.title, record.year
    return paper


def read_papers(paths: Iterable[Path]) -> list[Paper]:
    # Papers hold no cycles, so the collector would only walk an ever longer list of them, again and again.
    gc.disable()
    try:
        return list(map(read_tei, paths))
    finally:
        gc.freeze()
        gc.enable()
