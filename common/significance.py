"""Whether one method beats another on the same papers by more than luck would."""

import numpy as np

DRAWS = 10_000


def paired_p_value(differences: np.ndarray) -> float:
    """A two-sided randomisation test: were the methods alike, each difference could have either sign."""
    rng = np.random.default_rng(0)
    observed = abs(differences.sum()) - 1e-9  # so that rounding cannot part two equal sums
    as_large = sum(
        int((abs(rng.choice([-1.0, 1.0], (100, len(differences))) @ differences) >= observed).sum())
        for _ in range(DRAWS // 100)
    )
    return (as_large + 1) / (DRAWS + 1)


def holm(p_values: list[float]) -> list[float]:
    """Holm's correction. Of many tests, one is likely to pass by luck."""
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return corrected.clip(max=1).tolist()
