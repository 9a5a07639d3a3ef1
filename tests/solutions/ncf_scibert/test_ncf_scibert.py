import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

from common.dataset import Dataset
from common.files import read_json
from common.neural import loop
from common.neural.batches import draw_batches
from common.runs import open_run
from common.training import load_model, predict
from solutions.ncf_scibert import train
from solutions.ncf_scibert.config import Config
from solutions.ncf_scibert.inputs import paper_text, reference_text
from solutions.ncf_scibert.model import Model


@pytest.fixture(autouse=True)
def full_precision(monkeypatch):
    monkeypatch.setattr(loop, "has_fast_bf16", lambda device: False)


def test_defaults_are_the_papers():
    config = Config()
    assert (config.learning_rate, config.batch_size, config.max_length, config.negatives) == (
        1e-5,
        16,
        512,
        10,
    )
    assert config.encoder == "allenai/scibert_scivocab_uncased"


def test_batching_does_not_change_the_scores(sample, tiny_encoder):
    model, papers = Model(tiny_encoder, 512).eval(), Dataset(sample).papers("valid")

    def padded_to_512(tower, text):
        inputs = tower.tokenizer(
            text, padding="max_length", truncation=True, max_length=512, return_tensors="pt"
        )
        return tower.model(**inputs).last_hidden_state[:, 0]

    for paper, scores in zip(papers, model.score(papers), strict=True):
        vector = padded_to_512(model.paper_tower, paper_text(paper))
        singly = [
            model.head(vector, padded_to_512(model.reference_tower, reference_text(r)))
            for r in paper.references
        ]
        np.testing.assert_allclose(scores, torch.cat(singly).detach(), atol=1e-5)
        assert np.ptp(scores) > 1e-3


def test_an_epoch_has_each_paper_once_and_reaches_every_weight(sample, tiny_encoder):
    examples, model = Dataset(sample).examples(), Model(tiny_encoder, 64)
    batches = draw_batches(examples, 3, 16, np.random.default_rng(0))
    assert sorted(e.paper.id for batch in batches for e, _ in batch) == [e.paper.id for e in examples]
    model(batches[0]).backward()
    assert [name for name, weight in model.named_parameters() if weight.grad is None] == []


def test_two_processes_train_and_give_each_slot_its_own_score(data, tiny_encoder):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    # 30 papers to score are two chunks of unequal size.
    (data / "paper_source_trace_valid_wo_ans.json").write_bytes(
        (data / "paper_source_trace_train_ans.json").read_bytes()
    )
    (data / "submission_example_valid.json").unlink()
    launch = [
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--master-addr=127.0.0.1",
        f"--master-port={port}",
    ]
    flags = [f"--encoder={tiny_encoder}", "--epochs=1", "--max-length=48"]
    subprocess.run([sys.executable, *launch, train.__file__, *flags], check=True, timeout=400)
    run = Path("runs/ncf_scibert")
    assert open_run(run).processes == 2
    for split in ("valid", "test"):
        together, alone = read_json(run / f"{split}.json"), predict(*load_model(run), Dataset(data), split)
        assert list(together) == list(alone)
        for paper_id, scores in alone.items():
            np.testing.assert_allclose(together[paper_id], scores, atol=2e-3)
