"""What bf16, int8 and compiling do to a neural run's speed of prediction, and to its answers."""

import copy
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch

from common.cli import run as run_command
from common.console import table
from common.dataset import Dataset
from common.neural import loop, packed
from common.training import load_model
from common.validation import mean_figures


def benchmark(*, run: str = "runs/ncf_scibert", data: str = "data/PST", papers: int = 160) -> None:
    """Score labelled papers in each way, on the CPU. The run has seen them, so MAP serves only to compare.

    Args:
        run: A run of ncf_scibert or scibert.
        data: A folder in the competition's layout.
        papers: How many papers to score.
    """
    model, config = load_model(Path(run))
    examples = Dataset(data).examples()[:papers]
    batch, pairs = [example.paper for example in examples], sum(len(e.labels) for e in examples)
    quantized = copy.deepcopy(model)
    for name, part in quantized.named_children():
        if name != "head":
            torch.ao.quantization.quantize_dynamic(part, {torch.nn.Linear}, inplace=True)
    plain, fast = packed._add_and_norm, loop.has_fast_bf16(torch.device("cpu"))
    ways = {"fp32": (model, False, plain), "int8": (quantized, False, plain)}
    if fast:
        ways["bf16"] = (model, True, plain)
    ways[f"{'bf16' if fast else 'fp32'}, compiled"] = (model, fast, torch.compile(plain, dynamic=True))

    rows, exact = [], None
    for name, (scorer, bf16, add_and_norm) in ways.items():
        with (
            patch.object(loop, "has_fast_bf16", return_value=bf16),
            patch.object(packed, "_add_and_norm", add_and_norm),
        ):
            start = time.perf_counter()
            scorer.score(batch[:4])
            warm = time.perf_counter()
            scores = scorer.score(batch)
            rate = pairs / (time.perf_counter() - warm)
        firsts = np.array([own.argmax() for own in scores])
        exact = firsts if exact is None else exact
        precision = mean_figures(examples, scores, config)["map"]
        rows.append([name, round(rate), round(warm - start), precision, int((firsts != exact).sum())])
    print(table(["", "pairs/s", "seconds to warm up", "MAP", "first answers changed"], rows))


if __name__ == "__main__":
    run_command(benchmark)
