"""Streaming records out of JSON and CSV files that may be far larger than memory."""

import csv
import gzip
import io
import json
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import orjson

from common.archives import files_in, unpacking
from common.errors import UserError

Record = dict[str, Any]

MAX_RECORD = 64 << 20  # characters
_CHUNK = 1 << 20
_HEADER_SEARCH = 20  # lines
_FENCE = ["```"]  # the last row of a table that was copied out of Markdown
_BETWEEN_RECORDS = re.compile(r"[\s,]*")
# AMiner V13 is a MongoDB export. No JSON string spans lines, so this never matches inside one.
_MONGO_NUMBER = re.compile(r"Number(?:Int|Long)\((-?\d+)\)(?=[ ,]*\r?$)", re.MULTILINE)


def read_records(path: Path) -> Iterator[Record]:
    """The objects of JSON lines or of one JSON array: plain, gzipped, or in the files of a zip."""
    return (record for _, record in numbered_records(path))


def numbered_records(path: Path) -> Iterator[tuple[int, Record]]:
    """`read_records`, each with the line that it starts on."""
    for name, text in _texts(path):
        with _reading(name):
            first = text.readline(_CHUNK)
            parse = _json_lines if _is_whole_object(first) else _json_stream
            for line, value in parse(first, text, name):
                if isinstance(value, dict):
                    yield line, value
                elif value is not None:  # Semantic Scholar answers null for an id that it does not know
                    raise UserError(f"{name}, line {line}: expected a JSON object, not {str(value)[:40]}")


def numbered_rows(
    path: Path, is_header: Callable[[set[str]], bool], needs: str
) -> Iterator[tuple[int, Record]]:
    """The rows of a table by column name. `is_header` finds the header, and with it the separator."""
    csv.field_size_limit(MAX_RECORD)
    for name, text in _texts(path):
        with _reading(name):
            lines = _lines(text, name)
            top = list(islice(lines, _HEADER_SEARCH))
            for start, separator in ((i, s) for i in range(len(top)) for s in ",;\t|"):
                header = [column_name(cell) for cell in next(csv.reader([top[start]], delimiter=separator))]
                if is_header(set(header)):
                    break
            else:
                found = next((line.strip()[:60] for line in top if line.strip()), None)
                raise UserError(
                    f"{name} needs {needs}; " + (f"it starts with {found}" if found else "it is empty")
                )
            if len(header) == 1:
                separator = "\t"  # a list of titles needs no quotes round its commas
            lines = chain(top[start + 1 :], lines)
            rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
            try:
                for row in rows:
                    if len(row) > len(header) and any(cell.strip() for cell in row[len(header) :]):
                        raise csv.Error("more cells than columns; quote any text that holds the separator")
                    if "".join(row).strip() and row != _FENCE:
                        yield start + 1 + rows.line_num, dict(zip(header, row, strict=False))
            except csv.Error as error:
                raise UserError(f"{name}, line {start + 1 + rows.line_num}: {error}") from error


def column_name(text: str) -> str:
    """`Publication Date` as `publication_date`."""
    return re.sub(r"[\s-]+", "_", text.strip().lower())


def _texts(path: Path) -> Iterator[tuple[str, IO[str]]]:
    with _reading(str(path)), unpacking(str(path)), path.open("rb") as file:
        magic = file.peek(4)[:4]
        if magic != b"PK\x03\x04":
            with _decoded(gzip.open(file) if magic[:2] == b"\x1f\x8b" else file) as text:
                yield str(path), text
            return
        with zipfile.ZipFile(file) as archive:
            for member in files_in(archive):
                with _decoded(archive.open(member)) as text:
                    yield f"{path}:{member.filename}", text


def _decoded(stream: Any) -> IO[str]:
    return io.TextIOWrapper(stream, encoding="utf-8-sig")


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        with unpacking(name):
            try:
                yield
            except UnicodeDecodeError as error:
                raise UserError(f"{name} is not UTF-8 text; save it as UTF-8") from error
    except OSError as error:
        raise UserError(f"cannot read {name}: {error.strerror}") from error
    except RecursionError as error:
        raise UserError(f"{name} is nested too deeply to be records") from error


def _lines(text: IO[str], name: str) -> Iterator[str]:
    while line := text.readline(MAX_RECORD):
        if len(line) == MAX_RECORD:
            raise UserError(f"{name} has a line of over {MAX_RECORD >> 20} MiB")
        yield line


def _is_whole_object(line: str) -> bool:
    try:
        return isinstance(orjson.loads(line), dict)
    except orjson.JSONDecodeError:
        return False


def _json_lines(first: str, text: IO[str], name: str) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(chain([first], _lines(text, name)), 1):
        try:
            yield number, None if line.isspace() else orjson.loads(line)
        except orjson.JSONDecodeError:
            # json also takes the NaN that pandas writes, and several values on a line.
            yield from _json_stream(line, io.StringIO(), name, number)


def _json_stream(buffer: str, text: IO[str], name: str, line: int = 1) -> Iterator[tuple[int, Any]]:
    """The items of top-level arrays, and any other top-level values, however they are laid out."""
    decode = json.JSONDecoder().raw_decode
    position, in_array, ended = 0, False, False
    while True:
        start = _BETWEEN_RECORDS.match(buffer, position).end()  # type: ignore[union-attr]
        line += buffer.count("\n", position, start)
        position = start
        if buffer.startswith("]" if in_array else "[", start):
            position, in_array = start + 1, not in_array
            continue
        if ended and start == len(buffer):
            if in_array:
                raise UserError(f"{name} is cut short at line {line}: its list never closes")
            return
        try:
            value, position = decode(buffer, start)
        except json.JSONDecodeError as error:
            # On the buffer's last line, the rest of the record may be yet to come.
            if ended or "\n" in buffer[error.pos :].rstrip():
                line += buffer.count("\n", start, min(error.pos, len(buffer.rstrip())))
                raise UserError(f"{name}, line {line}: damaged record, or not JSON ({error.msg})") from error
            if len(buffer) - start > MAX_RECORD:
                raise UserError(f"{name}, line {line}: a record is over {MAX_RECORD >> 20} MiB") from error
            more = text.read(max(_CHUNK, len(buffer) - start))
            buffer, position, ended = _MONGO_NUMBER.sub(r"\1", buffer[start:] + more), 0, not more
            continue
        except ValueError as error:
            raise UserError(f"{name}, line {line}: a number has thousands of digits") from error
        yield line, value
        line += buffer.count("\n", start, position)
