import numpy as np
import torch

from common.labels import Example
from common.paper import Paper, Reference
from common.runs import Workspace
from common.solution import Context
from solutions.ncf_id.config import Config
from solutions.ncf_id.ids import UNSEEN
from solutions.ncf_id.model import Model

TITLES = ["the source", "tides", "mosses", "ledgers"]


def example(name, titles):
    paper = Paper(name, name, references=[Reference(f"b{i}", t, t) for i, t in enumerate(titles)])
    return Example(paper, np.array(titles) == "the source")


def test_it_learns_works_wherever_they_stand_and_a_row_for_unseen_ones(tmp_path, monkeypatch):
    examples = [example(f"paper {i}", np.roll(TITLES, i).tolist()) for i in range(20)]
    new = example("new paper", ["tides", "unseen", "THE SOURCE", "also unseen"]).paper
    context = Context(lambda: iter([*(e.paper for e in examples), new]), None, Workspace(tmp_path, tmp_path))
    config = Config(dimensions=8, epochs=3, learning_rate=0.02, batch_size=4)
    model = Model.fit(config, examples, context)

    (scores,) = model.score([new])
    assert scores.argmax() == 2
    assert scores[1] == scores[3] != scores[0]

    monkeypatch.setattr(Model, "learn", lambda *_: None)
    untrained = Model.fit(config, examples, context)
    for side in ("papers", "references"):
        assert not torch.equal(*(getattr(m, side).table.weight[UNSEEN].cpu() for m in (model, untrained)))
