import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

from common.files import read_json
from common.neural import loop
from common.runs import Workspace, open_run
from solutions.tgn_trec import train
from solutions.tgn_trec.config import NetworkConfig
from solutions.tgn_trec.timeline import Timeline
from solutions.tgn_trec.training import RankingLoss, train_network

EXAMPLE = Path(train.__file__).parents[2] / "examples" / "graph"


def test_resuming_within_an_epoch_gives_the_unbroken_weights(make_graph, text, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(loop, "draw_curves", lambda *_: None)
    timeline = Timeline(make_graph(), 20)
    queries = np.flatnonzero(np.diff(timeline.graph.references.indptr))
    forward, steps = RankingLoss.forward, []

    def trained(name):
        config, workspace = NetworkConfig(width=8, epochs=2), Workspace(tmp_path / name, tmp_path / name)
        return train_network(config, timeline, text, queries[:100], queries[100:], workspace).state_dict()

    def stop_at_fourth_step(self, batch):
        steps.append(batch)
        if len(steps) == 4:
            raise KeyboardInterrupt
        return forward(self, batch)

    unbroken = trained("unbroken")
    monkeypatch.setattr(RankingLoss, "forward", stop_at_fourth_step)
    with pytest.raises(KeyboardInterrupt):
        trained("resumed")
    torch.testing.assert_close(trained("resumed"), unbroken, rtol=0, atol=0)
    assert steps[4].seed == steps[3].seed
    assert read_json(tmp_path / "resumed/history.json") == read_json(tmp_path / "unbroken/history.json")


def test_two_processes_train_one_run(tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setenv("PAPERTRACE_CACHE", str(tmp_path / "cache"))
    launcher = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]
    flags = ["--graph", EXAMPLE, "--encoder", tiny_encoder, "--runs", tmp_path, "--epochs=2", "--width=16"]
    command = [*launcher, "--nproc-per-node=2", train.__file__, *flags, "--max-queries=10", "--max-length=16"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("Against every earlier paper") == 1
    assert open_run(tmp_path / "tgn_trec").processes == 2
