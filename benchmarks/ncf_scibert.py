"""NCF-SciBERT's pairs a second, beside the paper's recipe and ordinary padding, on one model in one run."""

import time
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from common.cli import run
from common.console import table
from common.dataset import Dataset
from common.neural import loop
from common.neural.batches import draw_batches
from common.neural_config import SMALL_ENCODER
from common.paper import Paper, Reference
from solutions.ncf_scibert.inputs import paper_text, reference_text
from solutions.ncf_scibert.model import Model

Pair = tuple[Paper, Reference, bool]


def pair_by_pair(model: Model, pairs: Sequence[Pair], padding: str, bf16: bool) -> torch.Tensor:
    """The loss with a paper encoded for each pair, through transformers' own forward."""
    device, vectors = loop.processes().device, []
    sides = [(model.paper_tower, [paper_text(p) for p, _, _ in pairs])]
    sides += [(model.reference_tower, [reference_text(r) for _, r, _ in pairs])]
    with torch.autocast(device.type, torch.bfloat16, enabled=bf16):
        for tower, texts in sides:
            inputs = tower.tokenizer(
                texts, padding=padding, truncation=True, max_length=512, return_tensors="pt"
            )
            if padding == "max_length":
                del inputs["attention_mask"]  # the paper's code passes none
            vectors.append(tower.model(**inputs.to(device)).last_hidden_state[:, 0])
        logits = model.head(*vectors)
    return binary_cross_entropy_with_logits(logits, torch.tensor([label for *_, label in pairs]).to(logits))


def benchmark(
    *, data: str = "data/PST", encoder: str = SMALL_ENCODER, papers: int = 24, batches: int = 1
) -> None:
    """Time training and prediction.

    Args:
        data: A folder in the competition's layout.
        encoder: The same one serves every row.
        papers: How many papers, drawn at random, our path runs on.
        batches: How many batches of 16 pairs each slower recipe runs on.
    """
    rng, device = np.random.default_rng(0), loop.processes().device
    examples = Dataset(data).examples()
    examples = [examples[i] for i in rng.permutation(len(examples))[:papers]]
    pairs = [
        (e.paper, r, label) for e in examples for r, label in zip(e.paper.references, e.labels, strict=True)
    ]
    drawn = [[pairs[i] for i in rng.permutation(len(pairs))[:16]] for _ in range(batches)]
    model = Model(encoder, 512).to(device)
    optimizer = torch.optim.Adam(model.parameters(), 1e-5, fused=True)

    def train(loss: Callable[..., torch.Tensor], steps: Sequence[object]) -> None:
        model.train()
        for step in steps:
            loss(step).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()

    @torch.no_grad()
    def predict(loss: Callable[..., torch.Tensor]) -> None:
        model.eval()
        for step in drawn:
            loss(step)

    def rate(work: Callable[[], object], count: int) -> float:
        start = time.perf_counter()
        work()
        if device.type == "cuda":
            torch.cuda.synchronize()
        return count / (time.perf_counter() - start)

    our_loss, our_steps = loop.autocast()(model), draw_batches(examples, 10, 16, rng)
    train(our_loss, our_steps[:2])  # warm up
    trained_pairs = sum(len(chosen) for step in our_steps for _, chosen in step)
    ours = [rate(partial(train, our_loss, our_steps), trained_pairs)]
    ours += [rate(partial(model.score, [example.paper for example in examples]), len(pairs))]
    rows: list[list[object]] = [["ours", *ours, "", ""]]
    if device.type == "cuda":
        print(f"our peak GPU memory: {torch.cuda.max_memory_allocated() / 2**30:.1f} GiB")
    recipes = {
        "the paper's: fp32, padded to 512": ("max_length", False),
        "fp32, padded by batch": ("longest", False),
    }
    if loop.has_fast_bf16(device):
        recipes["bf16, padded by batch"] = ("longest", True)
    else:
        print("no bf16 row: this hardware only emulates bf16, which would make a needlessly slow baseline")
    for name, (padding, bf16) in recipes.items():
        loss = partial(pair_by_pair, model, padding=padding, bf16=bf16)
        theirs = [rate(partial(train, loss, drawn), 16 * batches), rate(partial(predict, loss), 16 * batches)]
        rows.append([name, *theirs, *(f"{a / b:.1f}x" for a, b in zip(ours, theirs, strict=True))])
    print(table(["recipe", "train pairs/s", "predict pairs/s", "our lead, train", "our lead, predict"], rows))


if __name__ == "__main__":
    run(benchmark)
