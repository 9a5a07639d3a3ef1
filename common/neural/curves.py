"""Training curves as a picture."""

from pathlib import Path

import numpy as np

from common.files import replacing


def draw_curves(losses: list[float], epochs: list[dict[str, float]], best_epoch: int, path: Path) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    names = [name for name in epochs[0] if name != "loss"]
    figure = Figure(figsize=(3.6 * (1 + len(names)), 3), layout="constrained")
    loss_axes, *metric_axes = figure.subplots(1, 1 + len(names), squeeze=False)[0]

    window = max(1, len(losses) // 50)
    smooth = np.convolve(losses, np.full(window, 1 / window), mode="valid")
    loss_axes.plot(np.arange(window, len(losses) + 1) * len(epochs) / len(losses), smooth)
    loss_axes.set(title="training loss", xlabel="epoch")
    for axes, name in zip(metric_axes, names, strict=True):
        axes.plot(range(1, len(epochs) + 1), [epoch[name] for epoch in epochs], marker="o")
        axes.axvline(best_epoch, color="grey", linestyle=":", label="epoch kept")
        axes.set(title=f"held-out {name.upper()}", xlabel="epoch")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.legend(frameon=False)
    with replacing(path) as temporary:
        figure.savefig(temporary, dpi=110)
