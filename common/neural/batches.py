"""Training batches that keep a paper's pairs together."""

from collections.abc import Sequence

import numpy as np

from common.labels import Example, sample_references

Batch = list[tuple[Example, np.ndarray]]  # papers, each with the indices of some of its references


def draw_batches(
    examples: Sequence[Example], negatives: int, size: int, rng: np.random.Generator
) -> list[Batch]:
    """Whole papers, as near to `size` pairs a batch as they allow, so that an epoch encodes each once.

    Only a paper with over three batches' worth of pairs is divided, which bounds the memory of a step.
    """
    batches: list[Batch] = []
    filled = size
    for index in rng.permutation(len(examples)):
        chosen = rng.permutation(sample_references(examples[index].labels, negatives, rng))
        for part in np.array_split(chosen, -(-len(chosen) // (3 * size))):
            if filled + len(part) / 2 > size:
                batches.append([])
                filled = 0
            batches[-1].append((examples[index], part))
            filled += len(part)
    return batches
