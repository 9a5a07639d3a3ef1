"""ProNE (Zhang et al. 2019): factorise a sparse matrix, then filter the result over the graph.

Every dense matrix here is tall and thin. So each is decomposed through its small Gram matrix, in one
float32 product, where the usual LU, QR and SVD routines would take most of the time.
"""

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array
from scipy.special import iv

NEGATIVE_POWER = 0.75
OVERSAMPLING, POWER_ITERATIONS = 10, 5
_NOISE = 1e-6  # of a float32 Gram matrix's eigenvalues, as a share of the largest


def embed(
    adjacency: csr_array,
    dimensions: int = 128,
    terms: int = 5,
    mu: float = 0.2,
    theta: float = 0.5,
    seed: int = 0,
) -> np.ndarray:
    """A unit vector for each node of an undirected graph, or zeros if it has no edge.

    The vectors are shorter than `dimensions` where the graph's rank is lower.
    """
    vectors = _embedding(_leading_part(log_ratios(adjacency), dimensions, seed), dimensions)
    return vectors if terms == 1 else _embedding(propagate(adjacency, vectors, terms, mu, theta), dimensions)


def log_ratios(adjacency: csr_array) -> csr_array:
    """For each edge i -> j, log P(i steps to j) - log P(j is drawn as a negative)."""
    ratios = _transitions(adjacency)
    negative = ratios.sum(axis=0) ** NEGATIVE_POWER
    ratios.data = np.log(ratios.data * negative.sum() / negative[ratios.indices])
    return ratios


def propagate(adjacency: csr_array, vectors: np.ndarray, terms: int, mu: float, theta: float) -> np.ndarray:
    """A (I - exp(-theta X)) `vectors`, where X = (L - mu I)^2 / 2 - I and A has self-loops.

    The exponential is its Chebyshev series, whose weights are Bessel functions.
    """
    identity = eye_array(len(vectors), dtype=np.float32, format="csr")
    looped = adjacency + identity
    shifted = identity * (1 - mu) - _transitions(looped)

    def doubled_x(values: np.ndarray) -> np.ndarray:
        result = shifted @ (shifted @ values)
        result -= 2 * values
        return result

    previous, current = vectors, doubled_x(vectors) / 2
    filtered = vectors * float(1 - iv(0, theta))
    for order in range(1, terms):
        if order > 1:
            previous, current = current, doubled_x(current) - previous
        filtered -= current * float(2 * (-1) ** order * iv(order, theta))
    return looped @ filtered


def _transitions(adjacency: csr_array) -> csr_array:
    return csr_array(diags_array(1 / np.maximum(adjacency.sum(axis=1), 1)) @ adjacency, dtype=np.float32)


def _leading_part(matrix: csr_array, rank: int, seed: int) -> np.ndarray:
    """A thin matrix with about the same leading singular values and left vectors (Halko et al. 2011)."""
    size, width = matrix.shape[0], rank + OVERSAMPLING
    if size <= width:
        return matrix.toarray()
    transposed = matrix.T.tocsr()
    thin = matrix @ np.random.default_rng(seed).standard_normal((size, width), dtype=np.float32)
    for factor in [transposed, matrix] * POWER_ITERATIONS:
        thin = factor @ _scaled_vectors(thin, power=0)
    return thin


def _scaled_vectors(thin: np.ndarray, power: float, most: int | None = None) -> np.ndarray:
    """U S^power of the SVD `thin` = U S V', largest first, less the directions that are only rounding."""
    squares, right = np.linalg.eigh((thin.T @ thin).astype(float))
    kept = np.flatnonzero(squares > _NOISE * squares.max(initial=0))[::-1][:most]
    return thin @ (right[:, kept] * squares[kept] ** ((power - 1) / 2)).astype(np.float32)


def _embedding(thin: np.ndarray, dimensions: int) -> np.ndarray:
    return unit_rows(_scaled_vectors(thin, power=0.5, most=dimensions))


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)
