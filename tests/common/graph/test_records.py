import gzip
import json
import tracemalloc
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.errors import UserError
from common.graph import records
from common.graph.records import numbered_records, numbered_rows, read_records

texts = st.text(st.sampled_from('ab {}[],"\\\n:é\u2028'), max_size=12)
values = st.recursive(
    st.none() | st.integers(-99, 99) | texts, lambda v: st.lists(v, max_size=3), max_leaves=5
)
LAYOUTS = {
    "lines": lambda rows: "".join(json.dumps(row, ensure_ascii=False) + "\r\n\n" for row in rows),
    "one line": json.dumps,
    "indented": lambda rows: json.dumps(rows, indent=1),
    "leading commas": lambda rows: "[\n" + "\n,".join(map(json.dumps, rows)) + "\n]",
}


@given(
    st.lists(st.dictionaries(texts, values, max_size=3), max_size=5),
    st.sampled_from(list(LAYOUTS)),
    st.integers(1, 60),
)
def test_any_layout_and_chunk_size_gives_the_same_records(tmp_path_factory, rows, layout, chunk):
    path = tmp_path_factory.getbasetemp() / "any-layout.json"
    path.write_bytes(LAYOUTS[layout](rows).encode("utf-8-sig"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(records, "_CHUNK", chunk)
        assert list(read_records(path)) == rows


def test_gzip_and_zip_are_known_by_their_content(tmp_path):
    (tmp_path / "part_000").write_bytes(gzip.compress(b'{"a": 1}\n{"a": 2}\n'))
    with zipfile.ZipFile(tmp_path / "dump.zip", "w") as archive:
        archive.writestr("one.json", '[{"a": 1}]')
        archive.writestr("__MACOSX/._one.json", b"\x00\xff")
        archive.writestr("two.json", '{"a": 2}')
    for name in ("part_000", "dump.zip"):
        assert list(read_records(tmp_path / name)) == [{"a": 1}, {"a": 2}]


def test_mongo_numbers_are_read_and_text_about_them_is_kept(tmp_path):
    (path := tmp_path / "v13.json").write_text(
        '[\n{\n"year" : NumberInt(2011), \n"title": "NumberInt(3)"\n}\n]'
    )
    assert list(numbered_records(path)) == [(2, {"year": 2011, "title": "NumberInt(3)"})]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"a": 1}\n\n{"a": \n{"a": 3}\n', "line 3: damaged"),
        (b'[\n{"a": 1},\n{"a": oops},\n{"a": 3}]', "line 3: damaged"),
        (b'[\n{"a": 1},\n', "cut short"),
        (b'{"a": 1}\n7\n', "line 2: expected a JSON object"),
        (b'{"a": "\xe9"}', "not UTF-8"),
        (gzip.compress(b'{"a": 1}\n' * 99)[:-12], "cut short"),
        (b"[" * 100_000, "nested too deeply"),
    ],
    ids=range(7),
)
def test_damage_is_named(tmp_path, content, message):
    (path := tmp_path / "bad.json").write_bytes(content)
    with pytest.raises(UserError, match=message):
        list(read_records(path))


def test_a_long_array_is_never_held_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(records, "_CHUNK", 4096)
    (path := tmp_path / "long.json").write_text(json.dumps([{"text": "x" * 1000}] * 2000))
    tracemalloc.start()
    count = sum(1 for _ in read_records(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 2000
    assert peak < path.stat().st_size / 10


@pytest.mark.parametrize("read", [read_records, lambda path: numbered_rows(path, bool, "a header")])
def test_an_endless_line_is_never_unpacked_whole(tmp_path, monkeypatch, read):
    monkeypatch.setattr(records, "MAX_RECORD", 1 << 20)
    (path := tmp_path / "endless.gz").write_bytes(gzip.compress(b"{}\n" + b"x" * (2 << 20))[:-8])
    with pytest.raises(UserError, match="line of over 1 MiB"):
        list(read(path))


def test_compression_that_cannot_be_streamed_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "dump.zip", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("one.json", "{}")
    with pytest.raises(UserError, match="unpack it yourself"):
        list(read_records(tmp_path / "dump.zip"))
