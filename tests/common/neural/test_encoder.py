import shutil

import pytest
import torch
from transformers import AutoConfig, AutoModel

from common.errors import UserError
from common.neural import packed
from common.neural.encoder import TextEncoder, length_groups

TEXTS = ["a", "some longer text, with more in it", "middling one", "word " * 600]


def one_at_a_time(encoder):
    states = [
        encoder.model(torch.tensor([tokens])).last_hidden_state[0] for tokens in encoder.tokenize(TEXTS)
    ]
    return torch.stack([own[0] if encoder.pooling == "cls" else own.mean(0) for own in states])


@pytest.mark.parametrize("pooling", ["cls", "mean"])
@pytest.mark.parametrize("architecture", ["bert", "roberta", "electra"])  # the last is padded, not packed
def test_vectors_and_gradients_are_the_models_own(tiny_encoder, architecture, pooling):
    encoder = TextEncoder(tiny_encoder, 500, pooling)
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    config = AutoConfig.for_model(
        architecture, vocab_size=200, pad_token_id=0, initializer_range=0.2, **sizes
    )
    encoder.model = AutoModel.from_config(config).eval()
    ours, theirs = encoder.read(TEXTS), one_at_a_time(encoder)
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=0)
    weight = encoder.model.embeddings.word_embeddings.weight
    gradients = [torch.autograd.grad(vectors[:, 0].sum(), weight)[0] for vectors in (ours, theirs)]
    torch.testing.assert_close(*gradients, atol=1e-3, rtol=1e-3)


def test_the_training_path_is_the_same_but_for_dropout(tiny_encoder):
    encoder = TextEncoder(tiny_encoder).eval()
    expected = one_at_a_time(encoder)
    assert not torch.allclose(encoder.train().read(TEXTS), expected, atol=1e-2)
    for module in encoder.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 1e-9
    torch.testing.assert_close(encoder.read(TEXTS), expected, atol=1e-4, rtol=0)


def test_dropout_drops_its_share():
    torch.manual_seed(0)
    assert packed._keep(torch.empty(200_001), 0.1).mean() == pytest.approx(0.9, abs=0.003)


def test_a_tokenizer_with_no_limit_is_cut_to_the_models_positions(tiny_encoder):
    encoder = TextEncoder(tiny_encoder, max_length=9999)
    assert encoder.tokenizer.model_max_length > 1e20
    assert len(encoder.tokenize(["word " * 600])[0]) == 512


def test_groups_keep_to_their_budget():
    assert list(length_groups([10, 60, 50, 10], 120, padded=False)) == [[1, 2, 0], [3]]
    assert list(length_groups([10, 60, 50, 10], 120, padded=True)) == [[1, 2], [0, 3]]


@pytest.mark.parametrize(("name", "kept"), [("config.json", 0), ("vocab.txt", 0), ("pytorch_model.bin", 999)])
def test_an_incomplete_folder_is_refused_in_one_line(tiny_encoder, tmp_path, name, kept):
    folder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    (folder / name).unlink()
    if kept:
        (folder / name).write_bytes((tiny_encoder / name).read_bytes()[:kept])
    with pytest.raises(UserError, match=r"^cannot load the encoder [^\n]*--encoder[^\n]*$"):
        TextEncoder(folder)
