"""Reading and writing files so that nothing is ever half written."""

import errno
import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson

from common.errors import UserError


@contextmanager
def needing_room(path: Path) -> Iterator[None]:
    """Report a full disk plainly. torch, safetensors and tokenizers each hide it in an error of their own."""
    try:
        yield
    except UserError:
        raise
    except Exception as error:
        for cause in map(os.strerror, (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)):
            if cause in f"{error} {error.__context__}":
                raise UserError(f"cannot write {path}: {cause}; make room, and run this again") from error
        raise


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path, which replaces `path` only if the block ends well."""
    if path.is_dir():
        raise UserError(f"{path} is a folder; name a file to write")
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.stem}.{os.getpid()}.partial{path.suffix}")
    try:
        with needing_room(path):
            yield temporary
            flush(temporary)
            temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def remove_partials(folder: Path) -> None:
    """Delete what `replacing` left in killed jobs. The caller must hold the folder's lock."""
    for path in folder.rglob(".*.partial*"):
        if re.fullmatch(r"\..+\.\d+\.partial(\.[^.]+)?", path.name):
            path.unlink()


def flush(path: Path) -> None:
    """Wait until the file is on the disk."""
    with path.open("rb+") as written:
        os.fsync(written.fileno())


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(content)


def write_json(path: Path, value: Any, *, indent: bool = True) -> None:
    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE | (orjson.OPT_INDENT_2 if indent else 0)
    write_bytes(path, orjson.dumps(value, option=options))


def read_json(path: Path) -> Any:
    # Unlike orjson, json takes the byte-order marks and UTF-16 that Windows tools save.
    try:
        return json.loads(path.read_bytes())
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} is not valid JSON ({error}); mend it or fetch it again") from error


def fingerprint(paths: Iterable[Path]) -> str:
    """A digest of what these files and folders hold, wherever they lie."""
    total = hashlib.sha256()
    for path in paths:
        for file in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]:
            with file.open("rb") as content:
                total.update(hashlib.file_digest(content, "sha256").digest())
    return total.hexdigest()[:16]
