"""Tracing many files: in order, on several cores, in flat memory, and on past any that is bad."""

import gc
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from common.errors import UserError
from papertrace.sources.results import Failure, Trace
from papertrace.sources.tracer import FeatureRanker, Tracer, shown

T = TypeVar("T")
Paths = str | Path | Iterable[str | Path]

CHUNK = 16  # files a task
MOST_JOBS = 8  # by default; more would wait for the one process that writes, or crowd a GROBID server

_tracer: Tracer  # a worker's own


def trace_all(
    paths: Paths, tracer: Tracer | None = None, *, jobs: int | None = 1
) -> Iterator[Trace | Failure]:
    """One result for each paper in these files and folders, from `jobs` processes. None is one a core."""
    return each(Tracer.trace, find_papers(paths), tracer or Tracer(), jobs)


def find_papers(paths: Paths) -> list[Path]:
    papers = []
    for path in map(Path, [paths] if isinstance(paths, str | Path) else paths):
        papers += _papers_in(path) if path.is_dir() else [path]
    return papers


def unsuffixed(path: Path) -> Path:
    """`papers/a` for `papers/a.pdf`, and for the `papers/a.grobid.tei.xml` that GROBID makes of it."""
    return path.parent / path.stem.removesuffix(".tei").removesuffix(".grobid")


def collect_rarely() -> None:
    """For a process that only traces. A paper is thousands of small objects, and none is in a cycle."""
    gc.set_threshold(100_000)


def each(
    work: Callable[[Tracer, Path], T], files: Sequence[Path], tracer: Tracer, jobs: int | None
) -> Iterator[T | Failure]:
    jobs = jobs or min(os.cpu_count() or 1, MOST_JOBS)
    size = 1 if tracer.grobid else CHUNK  # a PDF takes seconds
    # Neural models spread over the cores by themselves, and torch does not survive a fork.
    is_light = isinstance(tracer.model, FeatureRanker) and not tracer.model.embedder
    if jobs == 1 or len(files) <= 2 * size or not is_light:
        yield from (_attempt(work, tracer, file) for file in files)
        return
    from concurrent.futures import Future, ProcessPoolExecutor

    with ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(tracer,)) as pool:
        pending: deque[Future[list[T | Failure]]] = deque()
        for start in range(0, len(files), size):
            pending.append(pool.submit(_attempt_all, work, files[start : start + size]))
            if len(pending) > 2 * jobs:  # `pool.map` would run ahead of a slow reader, and keep every result
                yield from pending.popleft().result()
        for task in pending:
            yield from task.result()


def _papers_in(folder: Path) -> list[Path]:
    """Its XML files and PDFs at any depth, less hidden ones and the PDFs whose TEI lies beside them."""
    files = [
        path
        for path in sorted(folder.rglob("[!.]*"))
        if path.suffix.lower() in (".xml", ".pdf") and path.is_file()
        if not any(part.startswith(".") for part in path.parts[len(folder.parts) :])
    ]
    if not files:
        raise UserError(f"{folder} holds no .xml or .pdf files")
    converted = {unsuffixed(path) for path in files if path.suffix.lower() == ".xml"}
    return [path for path in files if path.suffix.lower() == ".xml" or unsuffixed(path) not in converted]


def _attempt(work: Callable[[Tracer, Path], T], tracer: Tracer, file: Path) -> T | Failure:
    try:
        return work(tracer, file)
    except UserError as error:
        return Failure(shown(file), shown(str(error)))


def _start_worker(tracer: Tracer) -> None:
    global _tracer
    _tracer = tracer
    collect_rarely()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    """A killed parent cannot stop its workers, and they would hold its output open for ever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _attempt_all(work: Callable[[Tracer, Path], T], files: Sequence[Path]) -> list[T | Failure]:
    return [_attempt(work, _tracer, file) for file in files]
