import itertools
import shutil
import subprocess
import sys

import numpy as np
import pytest
from safetensors.numpy import save_file

from common.errors import UserError
from common.files import read_json, replacing, write_json
from common.runs import Manifest, building, is_done, open_run, run_folder


def manifest(seed=0, data="abc"):
    return Manifest("kind", "solution", {"seed": seed, "members": ("a",)}, data)


@pytest.fixture
def run(tmp_path):
    with building(tmp_path / "run", manifest()) as workspace:
        (workspace.output / "weights").write_text("first")
    return tmp_path / "run"


def test_only_the_same_job_counts_as_done(run):
    assert is_done(run, manifest()) and not is_done(run, manifest(seed=1), overwrite=True)
    with pytest.raises(UserError, match="seed is 0, not 1"):
        is_done(run, manifest(seed=1))
    with pytest.raises(UserError, match="other data"):
        is_done(run, manifest(data="xyz"))


def test_a_folder_of_other_things_is_never_replaced(tmp_path):
    (tmp_path / "thesis.tex").touch()
    with pytest.raises(UserError, match="not a run"):
        is_done(tmp_path, manifest(), overwrite=True)


def test_an_interrupted_job_keeps_the_earlier_run_and_its_own_checkpoint(run):
    with pytest.raises(KeyboardInterrupt), building(run, manifest(seed=1)) as workspace:
        (workspace.scratch / "checkpoint").write_text("step 3")
        (workspace.output / "weights").write_text("half")
        raise KeyboardInterrupt
    assert (run / "weights").read_text() == "first"
    with building(run, manifest(seed=1)) as workspace:
        assert (workspace.scratch / "checkpoint").read_text() == "step 3"
    assert open_run(run).config["seed"] == 1
    assert [path.name for path in run.parent.iterdir() if path.is_dir()] == ["run"]


def test_a_run_survives_death_between_the_two_renames(run):
    run.rename(run.with_name(".run.replaced"))
    assert open_run(run).fingerprint == "abc"


def test_two_jobs_cannot_write_one_run(run):
    with (
        building(run, manifest()),
        pytest.raises(UserError, match="another command"),
        building(run, manifest(1)),
    ):
        pass


def test_other_kinds_and_newer_formats_are_refused(run):
    with pytest.raises(UserError, match="needs a recommender run"):
        open_run(run, "recommender")
    write_json(run / "run.json", read_json(run / "run.json") | {"format": 99})
    with pytest.raises(UserError, match="newer"):
        open_run(run)


@pytest.mark.parametrize("name", ["..", "a/b", ".hidden", "validations"])
def test_a_name_cannot_lead_elsewhere(name):
    with pytest.raises(UserError):
        run_folder("runs", name)


def test_a_failed_write_leaves_the_file_as_it_was(tmp_path):
    write_json(tmp_path / "file.json", 1)
    with pytest.raises(OSError), replacing(tmp_path / "file.json") as temporary:
        temporary.write_text("half")
        raise OSError
    assert read_json(tmp_path / "file.json") == 1 and len(list(tmp_path.iterdir())) == 1


KILLED_JOB = """
import itertools, os, pathlib, sys
from common.files import write_bytes
from common.runs import Manifest, building

steps = itertools.count()

def die(event, _):
    if event in ("os.mkdir", "os.rename", "os.remove", "os.rmdir") and next(steps) == int(sys.argv[2]):
        os._exit(9)

sys.addaudithook(die)
with building(pathlib.Path(sys.argv[1]), Manifest("kind", "solution", {"seed": 1}, "abc")) as workspace:
    write_bytes(workspace.scratch / "checkpoint", b"step 3")
    write_bytes(workspace.output / "weights", b"second")
"""


def test_a_job_killed_at_any_step_leaves_one_whole_run(run, tmp_path_factory):
    for step in itertools.count():
        folder = shutil.copytree(run, tmp_path_factory.mktemp("killed") / "run")
        status = subprocess.run([sys.executable, "-c", KILLED_JOB, folder, str(step)]).returncode
        left = open_run(folder).config["seed"], (folder / "weights").read_text()
        assert status in (0, 9) and left in [(0, "first"), (1, "second")]
        if not status:
            break
        with building(folder, manifest(seed=2)):
            pass
        assert {path.name for path in folder.parent.rglob("*") if path.is_file()} <= {
            "run.json", "checkpoint", ".run.lock",
        }  # fmt: skip
    assert step > 10 and left == (1, "second")


def test_a_run_that_appears_meanwhile_is_not_replaced_unasked(run):
    with pytest.raises(UserError, match="just written"), building(run, manifest(seed=1), overwrite=False):
        pass


def test_weights_can_be_read_by_whoever_can_read_the_run(run):
    with building(run, manifest()) as workspace:
        save_file({"weights": np.zeros(1)}, workspace.output / "model.safetensors")
    assert (run / "model.safetensors").stat().st_mode == (run / "run.json").stat().st_mode


def test_a_write_that_finds_no_room_is_one_line_and_loses_nothing(run):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(UserError, match=r"cannot write .*run: "), building(run, manifest(1)) as workspace:
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
        try:
            save_file({"weights": np.zeros(1000)}, workspace.output / "model.safetensors")
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (run / "weights").read_text() == "first"
    assert [path.name for path in run.parent.iterdir() if path.is_dir()] == ["run"]
