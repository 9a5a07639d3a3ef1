import os
import shutil
import string
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Tests neither read nor fill the user's cache of embeddings."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PAPERTRACE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def real_data():
    if not (folder := os.environ.get("PAPERTRACE_DATA")):
        pytest.skip("PAPERTRACE_DATA does not name the folder of real data")
    return Path(folder)


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A random BERT, saved as SciBERT is: a config, `vocab.txt` and `pytorch_model.bin`."""
    import torch
    from transformers import BertConfig, BertModel

    folder = tmp_path_factory.mktemp("tiny-encoder")
    letters = string.ascii_lowercase + string.digits
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *string.punctuation]
    vocabulary += [f"##{letter}" for letter in letters]
    (folder / "vocab.txt").write_text("\n".join(vocabulary))
    config = BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=32,
        initializer_range=0.2,
    )
    config.save_pretrained(folder)
    torch.manual_seed(0)
    torch.save(BertModel(config).state_dict(), folder / "pytorch_model.bin")
    return folder


@pytest.fixture(scope="session")
def sample():
    """The invented data folder. Tests that change it use `data`, a copy."""
    return Path(__file__).parent.parent / "examples" / "PST"


@pytest.fixture
def data(sample, tmp_path, monkeypatch):
    """A copy of the sample that passes for real data, at the default place under a new working folder."""
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(sample, tmp_path / "data" / "PST", ignore=shutil.ignore_patterns("INVENTED.md"))
