"""Write the invented sample in examples/PST: made-up papers in GROBID's TEI and the organisers' layout.

Nothing in it is real. Authors are named after trees and minerals, and sources are planted by a simple rule,
so a MAP on this sample says only that the pipeline runs.
"""

import json
import random
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent / "PST"
SPLITS = {"train": (30, range(2016, 2022)), "valid": (4, [2022]), "test": (4, [2023])}

SURNAMES = [
    "Alder",
    "Basalt",
    "Cedar",
    "Dolomite",
    "Elm",
    "Feldspar",
    "Ginkgo",
    "Hornbeam",
    "Jasper",
    "Larch",
]
METHODS = [
    "lantern",
    "ferry",
    "quilt",
    "harbour",
    "orchard",
    "kettle",
    "compass",
    "trellis",
    "beacon",
    "loom",
]
VIRTUES = ["patient", "frugal", "wobbly", "nocturnal", "humble", "zigzag", "sleepy", "jubilant", "crisp"]
KINDS = ["networks", "sampling", "embeddings", "filters", "attention", "indexes"]
TASKS = [
    "teapot routing",
    "cloud naming",
    "sock matching",
    "puddle mapping",
    "riddle ranking",
    "kite tracking",
]

AS_SOURCE = [
    "Our design is inspired by {name} {callout}, which we adapt to {task}.",
    "We build on {name} {callout} and relax its main assumption.",
    "Following {callout}, we score each item against its neighbours.",
    "Unlike {name} {callout}, our model needs a single pass.",
]
IN_PASSING = [
    "Many systems have been tried for {task} {callout}.",
    "Earlier work treats the items one at a time {callout}.",
    "A longer account is given elsewhere {callout}.",
]
AS_TOOL = ["We compare with {name} {callout}.", "We use the public benchmark of {callout}."]


@dataclass
class Work:
    method: str
    kind: str
    task: str
    year: int
    authors: list[str]
    motto: str  # keeps titles apart, as labels match them fuzzily
    is_book: bool = False

    @property
    def name(self) -> str:
        return self.method.title() + self.task[:3].title()

    @property
    def title(self) -> str:
        return f"{self.name}: {self.motto} {self.kind} for {self.task}"


def people(work: Work) -> str:
    person = '<author><persName><forename type="first">X</forename><surname>{}</surname></persName></author>'
    return "".join(map(person.format, work.authors))


def entry(index: int, work: Work) -> str:
    imprint = f'<imprint><date type="published" when="{work.year}">{work.year}</date></imprint>'
    if work.is_book:
        inside = f'<monogr><title level="m" type="main">{work.title}</title>{people(work)}{imprint}</monogr>'
    else:
        inside = (
            f'<analytic><title level="a" type="main">{work.title}</title>{people(work)}</analytic>'
            f'<monogr><title level="j">Journal of Invented Results</title>{imprint}</monogr>'
        )
    return f'<biblStruct xml:id="b{index}">{inside}</biblStruct>'


def tei(work: Work, cited: list[Work], sources: list[int], rng: random.Random) -> str:
    def say(templates: list[str], *indices: int) -> str:
        callout = "".join(f'<ref type="bibr" target="#b{i}">[{i + 1}]</ref>' for i in indices)
        return rng.choice(templates).format(name=cited[indices[0]].name, callout=callout, task=work.task)

    everyone = range(len(cited))
    sections = {
        "Introduction": [say(IN_PASSING, *rng.sample(everyone, 2)), *(say(AS_SOURCE, i) for i in sources)],
        "Related Work": [say(IN_PASSING, *everyone[i : i + 3]) for i in everyone[::3]],
        "Method": [say(AS_SOURCE, i) for i in [*sources, rng.choice(everyone)] if rng.random() < 0.7],
        "Experiments": [say(AS_TOOL, i) for i in rng.sample(everyone, 3)],
        "Conclusion": [f"{work.name} makes {work.task} a little easier."],
    }
    body = "\n".join(
        f'<div xmlns="http://www.tei-c.org/ns/1.0"><head n="{n}">{heading}</head>'
        f"<p>{' '.join(text)}</p></div>"
        for n, (heading, text) in enumerate(sections.items(), 1)
    )
    title = f'<title level="a" type="main">{work.title}</title>'
    abstract = f"This invented paper presents {work.name}, which brings {work.kind} to {work.task}."
    entries = "\n".join(entry(*pair) for pair in enumerate(cited))
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<TEI xml:space="preserve" xmlns="http://www.tei-c.org/ns/1.0">
<teiHeader xml:lang="en"><fileDesc>
<titleStmt>{title}</titleStmt>
<publicationStmt><publisher/><availability status="unknown"><licence/></availability></publicationStmt>
<sourceDesc><biblStruct><analytic>{people(work)}{title}</analytic>
<monogr><imprint><date type="published" when="{work.year}"/></imprint></monogr></biblStruct></sourceDesc>
</fileDesc><profileDesc>
<textClass><keywords><term>{work.kind}</term><term>{work.task}</term></keywords></textClass>
<abstract><div xmlns="http://www.tei-c.org/ns/1.0"><p>{abstract}</p></div></abstract>
</profileDesc></teiHeader>
<text xml:lang="en"><body>
{body}
</body><back><div type="references"><listBibl>
{entries}
</listBibl></div></back></text>
</TEI>
"""


def main() -> None:
    rng = random.Random(0)
    topics = rng.sample([(method, task) for method in METHODS for task in TASKS], 60)

    def invent(year: int, is_book: bool = False) -> Work:
        method, task = topics.pop()
        motto = f"{', '.join(rng.sample(VIRTUES, 2))} {method}"
        return Work(method, rng.choice(KINDS), task, year, rng.sample(SURNAMES, 2), motto, is_book)

    (FOLDER / "paper-xml").mkdir(parents=True, exist_ok=True)
    works = [invent(rng.randrange(2005, 2016), is_book=i % 5 == 0) for i in range(22)]
    for split, (count, years) in SPLITS.items():
        rows, lengths = [], {}
        for number in range(count):
            work = invent(years[number * len(years) // count])
            cited = rng.sample([other for other in works if other.year < work.year], rng.randint(9, 13))
            articles = [i for i, other in enumerate(cited) if not other.is_book]
            sources = rng.sample(articles, rng.randint(1, 2))
            work.kind = cited[sources[0]].kind
            paper_id = f"{split}{number:02}"
            (FOLDER / "paper-xml" / f"{paper_id}.xml").write_text(tei(work, cited, sources, rng), "utf-8")
            answer = [{"title": cited[i].title, "referenced_serial_number": i} for i in sources]
            rows.append({"_id": paper_id, "title": work.title, "year": work.year})
            rows[-1] |= {"refs_trace": answer} if split == "train" else {}
            lengths[paper_id] = [0] * (articles[-1] + 1)
            works.append(work)
        suffix = "ans" if split == "train" else "wo_ans"
        (FOLDER / f"paper_source_trace_{split}_{suffix}.json").write_text(json.dumps(rows, indent=1) + "\n")
        if split != "train":
            (FOLDER / f"submission_example_{split}.json").write_text(json.dumps(lengths) + "\n")


if __name__ == "__main__":
    main()
