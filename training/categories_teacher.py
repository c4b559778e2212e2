"""Word vectors from a multilingual sentence encoder, run in NumPy.

The encoder is paraphrase-multilingual-MiniLM-L12-v2 (Reimers and Gurevych, 2020; Apache-2.0), a
twelve-layer BERT with mean pooling. It is downloaded from Hugging Face on first use.
"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LAYERS, HEADS, WIDTH = 12, 12, 384
# Encoding takes minutes, so a second run reads the words that it can from here.
CACHE = Path(__file__).parents[1] / ".cache" / "teacher.npz"


def word_vectors(words: Sequence[str]) -> np.ndarray:
    known = {}
    if CACHE.exists():
        with np.load(CACHE) as cached:
            known = dict(zip(cached["words"].tolist(), cached["vectors"], strict=True))
    if missing := [word for word in words if word not in known]:
        known.update(zip(missing, Encoder().encode(missing), strict=True))
        CACHE.parent.mkdir(exist_ok=True)
        np.savez(CACHE, words=list(known), vectors=list(known.values()))
    return np.array([known[word] for word in words])


class Encoder:
    def __init__(self) -> None:
        self.weights = load_file(hf_hub_download(MODEL, "model.safetensors"))
        self.tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
        self.tokenizer.no_padding()

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """Texts of one length go together, so that none needs padding."""
        ids = [self.tokenizer.encode(text).ids for text in texts]
        by_length = defaultdict(list)
        for number, tokens in enumerate(ids):
            by_length[len(tokens)].append(number)
        vectors = np.zeros((len(texts), WIDTH), np.float32)
        for length, numbers in by_length.items():
            for batch in np.array_split(numbers, 1 + len(numbers) * length // 512):
                vectors[batch] = self._forward(np.array([ids[number] for number in batch]))
        return vectors

    def _forward(self, ids: np.ndarray) -> np.ndarray:
        texts, length = ids.shape
        states = (
            self.weights["embeddings.word_embeddings.weight"][ids]
            + self.weights["embeddings.position_embeddings.weight"][:length]
            + self.weights["embeddings.token_type_embeddings.weight"][0]
        )
        states = self._normalise(states, "embeddings").reshape(-1, WIDTH)
        for layer in range(LAYERS):
            name = f"encoder.layer.{layer}"
            attended = self._attend(states, f"{name}.attention.self", texts)
            states += self._affine(attended, f"{name}.attention.output.dense")
            states = self._normalise(states, f"{name}.attention.output")
            hidden = self._affine(states, f"{name}.intermediate.dense")
            hidden /= 1 + np.exp(hidden * np.float32(-1.702))  # GELU, in its sigmoid form
            states += self._affine(hidden, f"{name}.output.dense")
            states = self._normalise(states, f"{name}.output")
        return states.reshape(texts, length, WIDTH).mean(axis=1)

    def _attend(self, states: np.ndarray, name: str, texts: int) -> np.ndarray:
        size = WIDTH // HEADS
        query, key, value = (
            self._affine(states, f"{name}.{part}").reshape(texts, -1, HEADS, size).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        attention = query @ key.swapaxes(2, 3) * np.float32(size**-0.5)
        attention = np.exp(attention - attention.max(axis=-1, keepdims=True))
        attention /= attention.sum(axis=-1, keepdims=True)
        return (attention @ value).swapaxes(1, 2).reshape(-1, WIDTH)

    def _affine(self, states: np.ndarray, name: str) -> np.ndarray:
        return states @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def _normalise(self, states: np.ndarray, name: str) -> np.ndarray:
        states = states - states.mean(axis=-1, keepdims=True)
        states /= np.sqrt(np.square(states).mean(axis=-1, keepdims=True) + 1e-12)
        weight, bias = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return states * weight + bias
