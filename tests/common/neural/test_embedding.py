import numpy as np

from common.neural import loop
from common.neural.embedding import Embedder


def test_a_text_is_embedded_once_for_each_encoder(tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setenv("PAPERTRACE_CACHE", str(tmp_path))
    embedder, seen = Embedder(tiny_encoder, 32), []
    expected = embedder(["one", "two words", "one", "three"])
    embedder.encoder.register_forward_hook(lambda _, inputs, __: seen.append(len(inputs[0])))
    embedder.cached(["two words", "one"])
    np.testing.assert_allclose(embedder.cached(["one", "two words", "one", "three"]), expected, atol=1e-6)
    assert seen == [2, 1]
    next(embedder.encoder.parameters()).data += 1
    embedder.cached(["one"])
    assert seen == [2, 1, 1]


def test_each_precision_keeps_its_own_vectors(tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setenv("PAPERTRACE_CACHE", str(tmp_path))
    embedder, vectors = Embedder(tiny_encoder, 32), []
    for bf16 in (False, True):
        monkeypatch.setattr(loop, "has_fast_bf16", lambda _, bf16=bf16: bf16)
        vectors.append(embedder.cached(["two words"]))
        np.testing.assert_array_equal(vectors[-1], embedder(["two words"]))
    assert 0 < np.abs(vectors[0] - vectors[1]).max() < 0.01
