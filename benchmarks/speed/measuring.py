"""What a process or a call costs.

A child's peak memory starts at its parent's. So the benchmark's own process imports nothing heavy and holds
no data: such work is done `apart`.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from tempfile import TemporaryFile
from typing import Any, NamedTuple, TypeVar

from memory import peak_mib

T = TypeVar("T")

ENOUGH, MOST_REPEATS = 0.5, 50  # quick things are repeated for this many seconds, and the median is kept


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mib: int


class Floor(NamedTuple):
    name: str
    cost: Cost


class Row(NamedTuple):
    name: str
    cost: Cost
    floor: Floor


def process(*words: object, status: int = 0) -> Cost:
    """One run of `python WORDS`. CPU time includes its workers', and memory is that of the largest."""
    with TemporaryFile() as errors:
        start = time.perf_counter()
        child = subprocess.Popen([sys.executable, *map(str, words)], stdout=subprocess.DEVNULL, stderr=errors)
        _, ending, usage = os.wait4(child.pid, 0)
        seconds, child.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(ending)
        if child.returncode != status:
            errors.seek(0)
            raise RuntimeError(f"{words} ended with status {child.returncode}:\n{errors.read().decode()}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, peak_mib(usage))


def call(work: Callable[[], object]) -> Cost:
    """One call. Memory is this process's peak so far."""
    start, cpu = time.perf_counter(), time.process_time()
    work()
    return Cost(time.perf_counter() - start, time.process_time() - cpu, peak_mib())


def typical_process(*words: object) -> Cost:
    return _median(lambda: process(*words))


def typical_call(work: Callable[[], object]) -> Cost:
    return _median(lambda: call(work))


def apart(function: Callable[..., T], *arguments: Any) -> T:
    """The result of a call in a fresh process."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def rows_apart(job: Callable[..., Iterable[Row]], *arguments: Any) -> list[Row]:
    return apart(_listed, job, *arguments)


def _listed(job: Callable[..., Iterable[Row]], *arguments: Any) -> list[Row]:
    return list(job(*arguments))


def _median(measure: Callable[[], Cost]) -> Cost:
    costs = [measure()]
    while len(costs) < MOST_REPEATS and sum(cost.cpu_seconds for cost in costs) < ENOUGH:
        costs.append(measure())
    return sorted(costs)[(len(costs) - 1) // 2]
