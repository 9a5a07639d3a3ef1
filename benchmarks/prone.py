"""ProNE on a data folder's whole citation graph, beside that of `nodevectors` if it is installed."""

import time

import numpy as np
from memory import peak_mib
from scipy.sparse import csr_matrix

from common.cli import run
from common.console import note, table
from common.dataset import Dataset
from common.knowledge import KnowledgeGraph
from solutions.prone.embedding import embed

PAIRS = 20_000


def benchmark(*, data: str = "data/PST") -> None:
    """Embed every work, even those that the solution leaves out, in 128 dimensions with 5 terms.

    Args:
        data: A folder in the competition's layout.
    """
    start = time.perf_counter()
    graph = KnowledgeGraph.from_papers(Dataset(data).corpus())
    adjacency = graph.adjacency(["citations"])
    rows = [["reading and resolving", time.perf_counter() - start, peak_mib(), ""]]
    print(f"{len(graph.works)} works, {len(graph.citations)} citations")

    start = time.perf_counter()
    ours = embed(adjacency)
    seconds = time.perf_counter() - start
    rows.append(["our ProNE", seconds, peak_mib(), 1.0])
    try:
        from nodevectors import ProNE
    except ImportError:
        note("to set it beside another ProNE, run: pip install nodevectors")
    else:
        # Its two steps are called directly, which spares it the compiling of its graph class.
        matrix, start = csr_matrix(adjacency, dtype=float), time.perf_counter()
        first = ProNE.pre_factorization(matrix, 128, 0.75)
        theirs = ProNE.chebyshev_gaussian(matrix, first, 128, step=5, mu=0.2, theta=0.5)
        taken = time.perf_counter() - start
        rows.append(["nodevectors", taken, peak_mib(), taken / seconds])
        citing, cited = np.random.default_rng(0).permutation(graph.citations)[:PAIRS].T
        scores = [(vectors[citing] * vectors[cited]).sum(axis=1) for vectors in (ours, theirs)]
        print(f"the two score citations with a correlation of {np.corrcoef(scores)[0, 1]:.3f}")
    print(table(["step", "seconds", "peak MiB so far", "times ours"], rows))


if __name__ == "__main__":
    run(benchmark)
