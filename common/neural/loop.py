"""The accelerate training loop of every neural solution: one process or many, with exact resume."""

import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import torch
from accelerate import Accelerator, PartialState
from accelerate.utils import DistributedDataParallelKwargs, broadcast_object_list, gather_object
from torch import Tensor, nn

from common.console import is_main_process, note, progress
from common.errors import UserError
from common.files import replacing, write_json
from common.neural.curves import draw_curves
from common.runs import Workspace, process_count

T = TypeVar("T")
R = TypeVar("R")

CHECKPOINT_SECONDS = 300.0


def processes() -> Any:
    """accelerate's view of this job: its device, process index and number of processes."""
    # Without `cpu`, accelerate would run each process of a CPU job as a job of its own.
    return PartialState(cpu=process_count() > 1 and not torch.accelerator.is_available())


def has_fast_bf16(device: torch.device) -> bool:
    """Emulated bf16 is several times slower than fp32, so it takes the real instructions."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def autocast(enabled: bool = True) -> torch.autocast:
    device = processes().device
    return torch.autocast(device.type, torch.bfloat16, enabled=enabled and has_fast_bf16(device))


def my_share(batches: Sequence[T]) -> list[T]:
    """This process's batches. The list wraps round, as every process must take the same number of steps."""
    state = processes()
    end = len(batches) + -len(batches) % state.num_processes
    return [batches[i % len(batches)] for i in range(state.process_index, end, state.num_processes)]


def predict(
    network: nn.Module,
    function: Callable[[T], R],
    items: Sequence[T],
    bf16: bool = True,
    label: str = "scoring",
) -> list[R]:
    """`function` of each item, shared out among the processes. Each gets every result, in order."""
    state = processes()
    network.to(state.device).eval()
    mine = range(state.process_index, len(items), state.num_processes)
    with torch.no_grad(), autocast(bf16):
        results = dict(gather_object([(i, function(items[i])) for i in progress(mine, label)]))
    return [results[i] for i in range(len(items))]


@dataclass(frozen=True)
class Schedule:
    epochs: int
    seed: int
    metric: str = "map"  # which of `evaluate`'s figures chooses the epoch; higher is better
    patience: int | None = None  # stop after this many epochs with no gain
    warmup: float | None = None  # share of the steps over which the rate rises, before it falls to zero
    max_gradient_norm: float = 1.0
    bf16: bool = True  # where the hardware has it

    def rate_factor(self, done: float) -> float:
        if self.warmup is None:
            return 1.0
        return done / self.warmup if done < self.warmup else (1 - done) / (1 - self.warmup)


@dataclass
class History:
    losses: list[float] = field(default_factory=list)  # one a step
    epochs: list[dict[str, float]] = field(default_factory=list)  # mean loss and `evaluate`'s figures
    best_epoch: int = 0  # counted from 1
    step: int = 0  # within the epoch under way


def fit(
    network: nn.Module,
    optimizer: torch.optim.Optimizer,
    batches: Callable[[int], Sequence[Any]],
    evaluate: Callable[[], dict[str, float]],
    schedule: Schedule,
    workspace: Workspace,
    on_epoch_start: Callable[[], None] | None = None,
) -> History:
    """Train `network`, and leave it with the weights of its best epoch.

    `network(batch)` returns the loss. `batches(epoch)` lists this process's batches, and must give the same
    list when asked again. State that lasts from step to step belongs in the network's buffers, where
    checkpoints keep it; `on_epoch_start` may reset it, and is not called on resuming within an epoch.
    """
    state = processes()
    ddp = DistributedDataParallelKwargs(broadcast_buffers=False, find_unused_parameters=True)
    accelerator = Accelerator(cpu=state.device.type == "cpu", kwargs_handlers=[ddp])
    rates = [group["lr"] for group in optimizer.param_groups]
    parallel, optimizer = accelerator.prepare(network, optimizer)
    checkpoint = _Checkpoint(workspace.scratch / "checkpoint.pt", network, optimizer)
    history = checkpoint.history

    while (epoch := len(history.epochs)) < schedule.epochs:
        if schedule.patience is not None and epoch - history.best_epoch >= max(schedule.patience, 1):
            break
        if on_epoch_start and history.step == 0:
            on_epoch_start()
        steps = batches(epoch)
        parallel.train()
        for step in progress(range(history.step, len(steps)), f"epoch {epoch + 1}/{schedule.epochs}"):
            # Seeding each step makes dropout the same after a resume, with no generator state to keep.
            _seed(hash((schedule.seed, epoch, step, state.process_index)))
            factor = schedule.rate_factor((epoch + (step + 0.5) / len(steps)) / schedule.epochs)
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * factor
            with autocast(schedule.bf16):
                loss = parallel(steps[step])
            if not torch.isfinite(loss):
                raise UserError(f"training diverged in epoch {epoch + 1}; lower the learning rate")
            accelerator.backward(loss)
            accelerator.clip_grad_norm_(parallel.parameters(), schedule.max_gradient_norm)
            optimizer.step()
            optimizer.zero_grad()
            history.losses.append(loss.item())
            history.step += 1
            checkpoint.save(only_if_due=True)

        network.eval()
        # The main process's figures decide for all, so that no process stops alone.
        figures = broadcast_object_list([{key: float(value) for key, value in evaluate().items()}])[0]
        history.epochs.append({"loss": sum(history.losses[-len(steps) :]) / len(steps), **figures})
        history.step = 0
        if epoch == 0 or figures[schedule.metric] > history.epochs[history.best_epoch - 1][schedule.metric]:
            history.best_epoch = epoch + 1
            checkpoint.keep_as_best()
        note(f"epoch {epoch + 1}: " + ", ".join(f"{k} {v:.4f}" for k, v in history.epochs[-1].items()))
        checkpoint.save()

    network.load_state_dict(checkpoint.best)
    network.eval()
    accelerator.free_memory()
    if is_main_process():
        write_json(workspace.output / "history.json", asdict(history), indent=False)
        draw_curves(history.losses, history.epochs, history.best_epoch, workspace.output / "curves.png")
    return history


def _seed(seed: int) -> None:
    """`torch.manual_seed`, less the stack trace that it records for each kind of absent device."""
    if torch.accelerator.is_available():
        torch.manual_seed(seed)
    else:
        torch.default_generator.manual_seed(seed)


class _Checkpoint:
    """All that resuming needs, in one file that is replaced whole. Making one restores what was saved."""

    def __init__(self, path: Path, network: nn.Module, optimizer: torch.optim.Optimizer) -> None:
        self.path, self.network, self.optimizer = path, network, optimizer
        self.history = History()
        self.best: dict[str, Tensor] = {}
        self.saved_at = time.monotonic()
        # Only the main process is sure to see the file, as machines may share no disk.
        found = is_main_process() and path.exists()
        saved = broadcast_object_list([torch.load(path, "cpu", weights_only=True) if found else None])[0]
        if saved:
            network.load_state_dict(saved["network"])
            optimizer.load_state_dict(saved["optimizer"])
            self.history, self.best = History(**saved["history"]), saved["best"]
            note(f"resuming after step {len(self.history.losses)}")

    def keep_as_best(self) -> None:
        self.best = {name: value.to("cpu", copy=True) for name, value in self.network.state_dict().items()}

    def save(self, only_if_due: bool = False) -> None:
        if not is_main_process() or (only_if_due and time.monotonic() - self.saved_at < CHECKPOINT_SECONDS):
            return
        content = {
            "network": self.network.state_dict(),
            "optimizer": self.optimizer.state_dict(),
            "history": asdict(self.history),
            "best": self.best,
        }
        with replacing(self.path) as temporary, temporary.open("wb") as file:
            torch.save(content, file)
        self.saved_at = time.monotonic()
