"""Fetching the competition's data."""

import shutil
import tempfile
import zlib
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from urllib.request import urlopen
from zipfile import BadZipFile, ZipFile

from common.console import note, progress
from common.errors import UserError
from common.files import fingerprint

OFFICIAL_URL = "https://open-data-set.oss-cn-beijing.aliyuncs.com/oag-benchmark/kddcup-2024/PST/"
ARCHIVES = ("PST.zip", "PST-test-public.zip")
MAX_UNPACKED_BYTES = 20 * 2**30  # the real archives hold under 1 GiB


def download_data(*, data: str = "data/PST", url: str = OFFICIAL_URL) -> Path:
    """Fetch and unpack the KDD Cup 2024 paper source tracing data. Files that are already there are kept.

    Args:
        data: The folder to fill.
        url: Where PST.zip and PST-test-public.zip are. A folder given as file:///... works too.
    """
    folder = Path(data)
    folder.parent.mkdir(parents=True, exist_ok=True)
    # Nothing reaches the folder until both archives have arrived whole and been unpacked.
    with tempfile.TemporaryDirectory(prefix=".download-", dir=folder.parent) as scratch:
        unpacked = Path(scratch) / "unpacked"
        (unpacked / "paper-xml").mkdir(parents=True)
        for name in ARCHIVES:
            archive = Path(scratch) / name
            _fetch(f"{url.rstrip('/')}/{name}", archive)
            _unpack(archive, unpacked)
            archive.unlink()
        _move_in(unpacked, folder)
    from common.dataset import Dataset

    print(Dataset(folder).describe())
    return folder


def _fetch(url: str, path: Path) -> None:
    from tqdm import tqdm

    try:
        with urlopen(url, timeout=60) as reply, path.open("wb") as file:
            size = int(reply.headers.get("Content-Length", 0))
            with tqdm.wrapattr(reply, "read", total=size, desc=path.name, delay=1) as counted:
                shutil.copyfileobj(counted, file)
    except (OSError, HTTPException, ValueError) as error:
        raise UserError(f"cannot download {url} ({error}); try again, or pass another --url") from error


def _unpack(archive: Path, folder: Path) -> None:
    """Place each file by its name alone, so no path inside an archive can lead out of the folder."""
    try:
        with ZipFile(archive) as content:
            if sum(member.file_size for member in content.infolist()) > MAX_UNPACKED_BYTES:
                raise UserError(f"{archive.name} unpacks to over {MAX_UNPACKED_BYTES >> 30} GiB; check --url")
            for member in progress(content.infolist(), f"unpacking {archive.name}"):
                name = PurePosixPath(member.filename.replace("\\", "/")).name
                if name.endswith((".xml", ".json")) and not name.startswith("."):
                    target = folder / "paper-xml" / name if name.endswith(".xml") else folder / name
                    with content.open(member) as source, target.open("wb") as file:
                        shutil.copyfileobj(source, file)
    except (BadZipFile, zlib.error, EOFError) as error:
        raise UserError(f"{archive.name} arrived damaged ({error}); run the command again") from error


def _move_in(unpacked: Path, folder: Path) -> None:
    (folder / "paper-xml").mkdir(parents=True, exist_ok=True)
    changed = []
    for file in [*unpacked.glob("*/*.xml"), *unpacked.glob("*.json")]:
        target = folder / file.relative_to(unpacked)
        if not target.exists():
            shutil.move(file, target)
        elif fingerprint([target]) != fingerprint([file]):
            changed.append(target)
    if changed:
        note(f"kept {len(changed)} files of yours that differ from the download, such as {changed[0]}")
