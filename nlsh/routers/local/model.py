"""Loads the model's files and runs it."""

import json
import os
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from nlsh.routers.local.pieces import Cutter, Word

SHIPPED = os.path.join(os.path.dirname(__file__), "weights")


def _config(folder: str) -> dict[str, Any]:
    with open(os.path.join(folder, "config.json"), encoding="utf-8") as file:
        return dict(json.load(file))


def load_cutter(folder: str) -> Cutter:
    tokenizer = Tokenizer.from_file(os.path.join(folder, "tokenizer.json")).compile()
    return Cutter(tokenizer, dict(zip(*_config(folder)["variants"], strict=True)))


def embed(rows: NDArray[np.void]) -> NDArray[np.float32]:
    return np.asarray(rows["values"] * rows["scale"][:, None], np.float32)


class Model:
    def __init__(self, folder: str) -> None:
        import onnxruntime

        config = _config(folder)
        self.roles: list[str] = config["roles"]
        self.actions: list[str] = config["actions"]
        self.thresholds: dict[str, float] = config["thresholds"]
        self.cutter = load_cutter(folder)
        self._embeddings = np.load(os.path.join(folder, "embeddings.npy"), mmap_mode="r")
        options = onnxruntime.SessionOptions()
        # One short request is over before more threads, or more optimising, could pay off.
        options.intra_op_num_threads = 1
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            os.path.join(folder, "encoder.onnx"), options, providers=["CPUExecutionProvider"]
        )

    def log_chances(self, words: list[Word]) -> list[NDArray[np.float32]]:
        """For each head (role, negated, opens a span, action, opens a clause), a row a word."""
        ids, marks = self.cutter.inputs(words)
        inputs = {"embedded": embed(self._embeddings[ids])[None], "marks": np.array([marks])}
        scores = self._session.run(None, inputs)[0][0, 1:-1]
        lengths = np.array([len(word.pieces) for word in words])
        scores = np.add.reduceat(scores, lengths.cumsum() - lengths) / lengths[:, None]
        edges = np.cumsum([len(self.roles), 2, 2, len(self.actions)])
        heads = np.split(scores, edges, axis=1)
        return [head - np.logaddexp.reduce(head, axis=1, keepdims=True) for head in heads]
