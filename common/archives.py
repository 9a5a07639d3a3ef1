"""Reading compressed files, which may be damaged or may unpack to far more than their size."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from gzip import BadGzipFile
from pathlib import PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from common.errors import UserError

_ENCRYPTED = 0x1


def files_in(archive: ZipFile) -> list[ZipInfo]:
    """The members to read, which leaves out folders and hidden files."""
    files = [m for m in archive.infolist() if not (m.filename.endswith("/") or name_of(m).startswith("."))]
    for member in files:
        # zipfile unpacks bzip2 and LZMA with no bound, so a few kilobytes of them can fill the memory.
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or member.flag_bits & _ENCRYPTED:
            raise UserError(f"{archive.filename} has a password, or unusual compression; unpack it yourself")
        if member.header_offset < 0:
            raise BadZipFile("a file starts before the archive does")
    return files


def name_of(member: ZipInfo) -> str:
    """The name alone, as a path could lead out of the folder."""
    return PurePosixPath(member.filename.replace("\\", "/")).name


@contextmanager
def unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except (EOFError, zlib.error, BadZipFile, BadGzipFile, NotImplementedError, UnicodeDecodeError) as error:
        raise UserError(f"{name} is damaged or cut short ({str(error)[:80]}); fetch it again") from error
