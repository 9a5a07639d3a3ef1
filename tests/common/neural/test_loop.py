import pytest
import torch
from torch import nn

from common.neural import loop
from common.runs import Workspace


class Network(nn.Module):
    def __init__(self, stop_at=None):
        super().__init__()
        torch.manual_seed(0)
        self.layers = nn.Sequential(nn.Dropout(0.5), nn.Linear(8, 1))
        self.seen, self.stop_at = [], stop_at

    def forward(self, batch):
        if batch == self.stop_at:
            raise KeyboardInterrupt
        self.seen.append(batch)
        return (self.layers(torch.ones(8) * batch[1]) - 1).square().sum()


def fit(network, folder, evaluate=None, **schedule):
    (folder / "output").mkdir(parents=True, exist_ok=True)
    return loop.fit(
        network,
        torch.optim.Adam(network.parameters(), 0.01),
        lambda epoch: [(epoch, step) for step in range(5)],
        evaluate or (lambda: {"map": network.layers[1].bias.item()}),
        loop.Schedule(**{"epochs": 2, "seed": 0, "warmup": 0.1} | schedule),
        Workspace(folder / "scratch", folder / "output"),
    )


@pytest.mark.parametrize("stop_at", [(0, 3), (1, 0), (1, 3)])
def test_resuming_gives_the_unbroken_batches_and_weights(tmp_path, monkeypatch, stop_at):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    whole, stopped, resumed = Network(), Network(stop_at), Network()
    expected = fit(whole, tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        fit(stopped, tmp_path / "broken")
    assert fit(resumed, tmp_path / "broken") == expected
    assert stopped.seen + resumed.seen == whole.seen
    torch.testing.assert_close(resumed.state_dict(), whole.state_dict(), atol=0, rtol=0)


def test_the_best_epoch_is_kept_and_patience_ends_training(tmp_path):
    network, figures, weights = Network(), [0.1, 0.5, 0.2, 0.3, 0.9], []

    def evaluate():
        weights.append(network.layers[1].weight.detach().clone())
        return {"map": figures[len(weights) - 1]}

    history = fit(network, tmp_path, evaluate, epochs=5, patience=2)
    assert (history.best_epoch, len(history.epochs)) == (2, 4)
    assert torch.equal(network.layers[1].weight, weights[1]) and not torch.equal(weights[1], weights[3])
    assert (tmp_path / "output" / "curves.png").read_bytes().startswith(b"\x89PNG")
