"""Run folders. `<runs>/<name>/` is either a whole finished run or absent.

A job works in a hidden workspace beside it, named after what the job is, so the same command finds its
checkpoints again. Only a job that ends well publishes its output, with a rename.
"""

import glob
import hashlib
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, get_origin

import orjson

from common.console import is_main_process
from common.errors import UserError
from common.files import flush, needing_room, read_json, remove_partials, write_json
from common.flags import field_types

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
            f"its {key} is {self.config.get(key)!r}, not {value!r}"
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
        for name, wanted in field_types(Manifest).items():
            if not isinstance(getattr(manifest, name), get_origin(wanted) or wanted):
                raise TypeError(f"its {name} has the wrong type")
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
    """Keep other commands from writing this folder. The lock goes when its process does."""
    from filelock import FileLock, Timeout

    folder.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(_beside(folder, "lock")).acquire(timeout=0)
    except Timeout:
        raise UserError(f"another command is writing {folder}; wait until it ends") from None
    with lock:
        yield


@contextmanager
def building(folder: Path, manifest: Manifest, overwrite: bool = True) -> Iterator[Workspace]:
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
    with needing_room(folder), locked(folder):
        if not overwrite and (folder / MANIFEST).exists():
            raise UserError(f"another command has just written {folder}; run this one again")
        _tidy(folder)
        try:
            workspace.output.mkdir(parents=True)
            workspace.scratch.mkdir(exist_ok=True)
            yield workspace
            write_json(workspace.output / MANIFEST, asdict(manifest))
            _publish(workspace.output, folder)
            shutil.rmtree(workspace.scratch)
        finally:
            _tidy(folder)


def _tidy(folder: Path) -> None:
    """Delete all but the whole checkpoints from this run's workspaces, even those of killed jobs."""
    for root in folder.parent.glob(glob.escape(_beside(folder, "").name) + "[0-9a-f]" * 12):
        shutil.rmtree(root / "output", ignore_errors=True)
        remove_partials(root)
        if not any(path.is_file() for path in root.rglob("*")):
            shutil.rmtree(root)


def _publish(output: Path, folder: Path) -> None:
    for file in output.rglob("*"):
        if file.is_file() and not file.is_symlink() and os.access(file, os.W_OK):
            if file.suffix == ".safetensors":  # that library ignores the umask, and lets only the owner read
                shutil.copymode(output / MANIFEST, file)
            flush(file)
    earlier = _beside(folder, "replaced")
    if folder.exists():
        shutil.rmtree(earlier, ignore_errors=True)
        folder.rename(earlier)
    output.rename(folder)
    if earlier.exists():
        earlier.rename(output)  # to be deleted there, where `_recover` cannot bring half of it back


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
