"""Fetching the competition's data."""

import shutil
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen
from zipfile import ZipFile

from common.archives import files_in, name_of, unpacking
from common.console import note, progress
from common.errors import UserError
from common.files import fingerprint, needing_room, remove_partials, replacing
from common.runs import locked

OFFICIAL_URL = "https://open-data-set.oss-cn-beijing.aliyuncs.com/oag-benchmark/kddcup-2024/PST/"
ARCHIVES = ("PST.zip", "PST-test-public.zip")
MAX_UNPACKED_BYTES = 20 * 2**30  # the real archives hold under 1 GiB


def download_data(*, data: str = "data/PST", url: str = OFFICIAL_URL) -> Path:
    """Fetch and unpack the KDD Cup 2024 paper source tracing data. Files that are already there are kept.

    Args:
        data: The folder to fill.
        url: Where PST.zip and PST-test-public.zip are. A folder given as file:///... works too.
    """
    from common.dataset import Dataset

    folder = Path(data)
    if folder.is_file():
        raise UserError(f"--data {data} is a file; name a folder")
    real = folder.resolve()
    scratch = real.parent / f".{real.name}.download"
    with needing_room(folder), locked(real):
        shutil.rmtree(scratch, ignore_errors=True)  # all that a killed download leaves
        try:
            (scratch / "unpacked" / "paper-xml").mkdir(parents=True)
            for name in ARCHIVES:
                _fetch(f"{url.rstrip('/')}/{name}", scratch / name)
                _unpack(scratch / name, scratch / "unpacked")
                (scratch / name).unlink()
            _move_in(scratch / "unpacked", folder)  # only now that both archives have arrived whole
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
    print(Dataset(folder).describe())
    return folder


def _fetch(url: str, path: Path) -> None:
    from tqdm import tqdm

    try:
        with needing_room(path), urlopen(url, timeout=60) as reply, path.open("wb") as file:
            size = int(reply.headers.get("Content-Length", 0))
            with tqdm.wrapattr(reply, "read", total=size, desc=path.name, delay=1) as counted:
                shutil.copyfileobj(counted, file)
    except (OSError, HTTPException, ValueError) as error:
        raise UserError(f"cannot download {url} ({error}); try again, or pass another --url") from error


def _unpack(archive: Path, folder: Path) -> None:
    with unpacking(archive.name), ZipFile(archive) as content:
        members = files_in(content)
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise UserError(f"{archive.name} unpacks to over {MAX_UNPACKED_BYTES >> 30} GiB; check --url")
        for member in progress(members, f"unpacking {archive.name}"):
            if (name := name_of(member)).endswith((".xml", ".json")):
                target = folder / "paper-xml" / name if name.endswith(".xml") else folder / name
                with content.open(member) as source, target.open("wb") as file:
                    shutil.copyfileobj(source, file)


def _move_in(unpacked: Path, folder: Path) -> None:
    from common.dataset import LISTS

    remove_partials(folder)
    # The train file goes last, so that nothing is ever trained on part of the data.
    files = [*unpacked.glob("*/*.xml"), *unpacked.glob("*.json")]
    changed = []
    for file in sorted(files, key=lambda file: file.name == LISTS["train"]):
        target = folder / file.relative_to(unpacked)
        if not target.exists():
            with replacing(target) as temporary:  # a move to another disk is a copy, and may stop halfway
                shutil.move(file, temporary)
        elif fingerprint([target]) != fingerprint([file]):
            changed.append(target)
    if changed:
        note(f"kept {len(changed)} files of yours that differ from the download, such as {changed[0]}")
