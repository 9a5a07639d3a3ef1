import numpy as np

from common.dataset import Dataset
from common.files import read_json
from common.training import load_model, predict
from papertrace.cli import main


def test_it_traces_sources_like_any_solution(sample, tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setenv("PAPERTRACE_CACHE", str(tmp_path / "cache"))
    flags = [f"--data={sample}", f"--runs={tmp_path}", f"--encoder={tiny_encoder}", "--max-length=16"]
    main(["train", "--solution=tgn_trec", *flags, "--epochs=1", "--width=8"])
    model, config = load_model(tmp_path / "tgn_trec")
    dataset = Dataset(sample)
    assert predict(model, config, dataset, "valid") == read_json(tmp_path / "tgn_trec" / "valid.json")

    paper = dataset.papers("valid")[0]
    known = [model.nodes.get(reference) is not None for reference in paper.references]
    assert np.mean(known) > 0.5
    paper.references[0].title, paper.year = "A title that the graph has never seen", None
    (scores,) = model.score([paper])
    assert np.isfinite(scores).all()
    assert len(set(scores)) == len(paper.references)
