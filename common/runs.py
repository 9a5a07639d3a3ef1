"""Run folders. `<runs>/<name>/` is either a whole finished run or absent.

A job works in a hidden workspace beside it, named after what the job is, so the same command finds its
checkpoints again. Only a job that ends well publishes its output, with a rename.
"""

import hashlib
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import orjson

from common.console import is_main_process
from common.errors import UserError
from common.files import read_json, write_json

FORMAT_VERSION = 1
MANIFEST = "run.json"


def process_count() -> int:
    return int(os.environ.get("WORLD_SIZE", "1"))


@dataclass
class Manifest:
    """What a run is and how it did. `kind` says which commands can use it."""

    kind: str
    solution: str
    config: dict[str, Any]
    fingerprint: str  # of everything that the run learned from
    processes: int = field(default_factory=process_count)
    metrics: dict[str, Any] = field(default_factory=dict)
    details: dict[str, Any] = field(default_factory=dict)
    format: int = FORMAT_VERSION

    def __post_init__(self) -> None:
        self.config = orjson.loads(orjson.dumps(self.config))  # so that tuples equal saved lists

    def differences(self, wanted: "Manifest") -> list[str]:
        """How this run differs from the `wanted` one, in words."""
        if (self.kind, self.solution) != (wanted.kind, wanted.solution):
            return [f"it is a {self.kind} run of {self.solution}"]
        found = [
            f"its {key} is {self.config.get(key)}, not {value}"
            for key, value in wanted.config.items()
            if self.config.get(key) != value
        ]
        return found or ([] if self.fingerprint == wanted.fingerprint else ["it learned from other data"])


def run_folder(runs: str | Path, name: str) -> Path:
    if not re.fullmatch(r"\w[\w.+=-]{0,99}", name) or name == "validations":
        raise UserError(f"{name!r} cannot name a run; use up to 100 letters, digits, dots and dashes")
    return Path(runs) / name


def is_finished(folder: Path) -> bool:
    _recover(folder)
    return (folder / MANIFEST).is_file()


def open_run(folder: Path, kind: str | None = None) -> Manifest:
    if not is_finished(folder):
        raise UserError(f"{folder} is not a finished run: it has no {MANIFEST}")
    saved = read_json(folder / MANIFEST)
    try:
        if saved["format"] > FORMAT_VERSION:
            raise UserError(f"{folder} was saved by a newer papertrace; upgrade to open it")
        manifest = Manifest(**saved)
    except (KeyError, TypeError) as error:
        raise UserError(f"{folder / MANIFEST} is not a run's manifest ({error})") from error
    if kind and manifest.kind != kind:
        raise UserError(f"{folder} is a {manifest.kind} run, and this needs a {kind} run")
    return manifest


def is_done(folder: Path, wanted: Manifest, overwrite: bool = False) -> bool:
    """Whether `folder` already holds the wanted run. Anything else there is an error, unless overwritten."""
    if not is_finished(folder):
        if folder.exists() and any(folder.iterdir()):
            raise UserError(f"{folder} is not a run, and is not empty; choose another --name")
        return False
    if not overwrite and (differences := open_run(folder).differences(wanted)):
        raise UserError(
            f"{folder} holds another run ({'; '.join(differences)}); "
            "choose another --name, or pass --overwrite"
        )
    return not overwrite


@dataclass(frozen=True)
class Workspace:
    scratch: Path  # checkpoints: kept if the job stops, deleted when it ends
    output: Path  # becomes the run


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other commands from writing this run. The lock goes when its process does."""
    from filelock import FileLock, Timeout

    folder.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(_beside(folder, "lock")).acquire(timeout=0)
    except Timeout:
        raise UserError(f"another command is writing {folder}; wait, or choose another --name") from None
    with lock:
        yield


@contextmanager
def building(folder: Path, manifest: Manifest) -> Iterator[Workspace]:
    """Work on a run, and publish the workspace's output with `manifest` if the block ends well.

    Every process of a job enters this; only the main one should write.
    """
    folder = folder.resolve()  # replace the run, not a link to it
    job = [manifest.solution, manifest.config, manifest.fingerprint, manifest.processes]
    root = _beside(folder, hashlib.sha256(orjson.dumps(job)).hexdigest()[:12])
    workspace = Workspace(root / "scratch", root / "output")
    if not is_main_process():
        yield workspace
        return
    with locked(folder):
        shutil.rmtree(workspace.output, ignore_errors=True)
        workspace.output.mkdir(parents=True)
        workspace.scratch.mkdir(exist_ok=True)
        try:
            yield workspace
            write_json(workspace.output / MANIFEST, asdict(manifest))
            _publish(workspace.output, folder)
            shutil.rmtree(workspace.scratch)
        finally:
            if not any(path.is_file() for path in workspace.scratch.rglob("*")):
                shutil.rmtree(root)


def _publish(output: Path, folder: Path) -> None:
    for file in output.rglob("*"):
        if file.is_file() and os.access(file, os.W_OK):
            with file.open("rb+") as written:
                os.fsync(written.fileno())
    earlier = _beside(folder, "replaced")
    if folder.exists():
        shutil.rmtree(earlier, ignore_errors=True)
        folder.rename(earlier)
    output.rename(folder)
    shutil.rmtree(earlier, ignore_errors=True)


def _recover(folder: Path) -> None:
    """Put the earlier run back if a job died between the two renames that replace it."""
    folder = folder.resolve()
    earlier = _beside(folder, "replaced")
    if earlier.exists() and not folder.exists():
        with locked(folder):
            if not folder.exists():
                earlier.rename(folder)


def _beside(folder: Path, suffix: str) -> Path:
    return folder.parent / f".{folder.name}.{suffix}"
