import shutil
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from common.dataset import LISTS, Dataset
from common.errors import UserError
from papertrace.download import download_data


@pytest.fixture
def served(tmp_path):
    (tmp_path / "served").mkdir()
    return tmp_path / "served"


@pytest.fixture
def url(sample, served):
    with (
        zipfile.ZipFile(served / "PST.zip", "w") as main,
        zipfile.ZipFile(served / "PST-test-public.zip", "w") as test,
    ):
        for file in [*sample.glob("*.json"), *sample.glob("*/*.xml")]:
            (test if "test" in file.name else main).write(file, f"some/folder/{file.name}")
        main.writestr("__MACOSX/._train00.xml", "junk")
        main.writestr("../../outside.json", "{}")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_files_land_in_the_official_layout_and_yours_are_kept(url, sample, tmp_path):
    folder = download_data(data=str(tmp_path / "data/PST"), url=url)
    for split in ("train", "valid", "test"):
        assert Dataset(folder).fingerprint(split) == Dataset(sample).fingerprint(split)
    assert list(tmp_path.rglob("outside.json")) == [folder / "outside.json"]
    (folder / "paper-xml/train00.xml").write_text("mine")
    download_data(data=str(folder), url=url)
    assert (folder / "paper-xml/train00.xml").read_text() == "mine"


@pytest.mark.parametrize(("kept_bytes", "cause"), [(None, "404"), (500, "damaged")])
def test_a_failed_download_leaves_nothing(url, served, tmp_path, kept_bytes, cause):
    archive = served / "PST-test-public.zip"
    content = archive.read_bytes()
    archive.unlink()
    if kept_bytes:
        archive.write_bytes(content[:kept_bytes])
    with pytest.raises(UserError, match=cause):
        download_data(data=str(tmp_path / "data/PST"), url=url)
    assert not list(filter(Path.is_dir, (tmp_path / "data").iterdir()))


def test_a_copy_that_stops_halfway_leaves_no_part_of_a_file(url, sample, tmp_path, monkeypatch):
    def stop_in_the_test_list(file, target):
        target.write_bytes(file.read_bytes()[:9] if file.name == LISTS["test"] else file.read_bytes())
        if file.name == LISTS["test"]:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(shutil, "move", stop_in_the_test_list)
        download_data(data=str(tmp_path / "PST"), url=url)
    assert not {"train", "test"} & set(Dataset(tmp_path / "PST").splits)
    (tmp_path / "PST/paper-xml/.test00.123.partial.xml").write_text("as a kill would leave it")
    folder = download_data(data=str(tmp_path / "PST"), url=url)
    assert not list(folder.rglob(".*"))
    assert Dataset(folder).fingerprint("test") == Dataset(sample).fingerprint("test")
