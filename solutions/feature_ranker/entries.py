"""What the bibliography alone says of a reference: its age and its authors."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from common.paper import Author, Paper


def people(authors: Iterable[Author]) -> set[str]:
    return {f"{author.given[:1]} {author.surname}".lower() for author in authors}


def entry_features(paper: Paper) -> dict[str, np.ndarray]:
    years = np.array([reference.year or 0 for reference in paper.references])
    # A PDF seldom gives its own year, so age is counted from the newest references, bar a misread few.
    known = np.sort(years[years > 0])
    newest = known[int(0.95 * (len(known) - 1))] if len(known) else 0
    own, theirs = people(paper.authors), [people(reference.authors) for reference in paper.references]
    entries_by = Counter(person for authors in theirs for person in authors)
    return {
        "age.years": np.where(years > 0, (newest - years + 1).clip(0), 5),
        "age.unknown": years == 0,
        "age.newest": (years > 0) & (years >= newest),
        "authors.shared": np.array([len(authors & own) for authors in theirs]),
        "authors.count": np.array([len(authors) for authors in theirs]),
        "authors.cited_again": np.array([max(map(entries_by.__getitem__, a), default=1) - 1 for a in theirs]),
    }
