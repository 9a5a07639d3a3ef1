import pytest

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
