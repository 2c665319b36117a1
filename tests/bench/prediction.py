"""Measures move-prediction models on prediction.tsv."""

import argparse
import json
import math
import os
import statistics
import subprocess
import timeit
from pathlib import Path

DATA_DIRECTORY = Path(os.environ.get("BOOK_DATA", Path(__file__).resolve().parents[3] / "shared/data"))


def print_result(path: Path, top_1: str, top_3: str, seconds: float) -> None:
    print(
        f"| {path.name} | {top_1} | {top_3} | {1e6 * seconds:,.0f} µs | {path.stat().st_size / 1e6:.1f} MB |"
    )


def measure_model(bookctl: str, model: Path, rows: list[list[str]]) -> None:
    lines = "\n".join(line for line, _ in rows).encode()

    def run_batch() -> bytes:
        return subprocess.check_output([bookctl, "suggest", model, "--batch"], input=lines)

    ranks = [
        [move["uci"] for move in json.loads(answer)["moves"]].index(played_move)
        for answer, (_, played_move) in zip(run_batch().splitlines(), rows, strict=True)
    ]
    top_1, top_3 = (sum(rank < limit for rank in ranks) / len(ranks) for limit in (1, 3))
    margin = 1.96 * math.sqrt(top_1 * (1 - top_1) / len(ranks))
    seconds = statistics.median(timeit.repeat(run_batch, number=1, repeat=5)) / len(rows)
    print_result(model, f"{100 * top_1:.1f} ± {margin:.1%}", f"{top_3:.1%}", seconds)


def time_onnx_model(path: Path) -> None:
    """Times one position on one core. The inputs are zeros, which does not change the time."""
    import numpy
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    session = onnxruntime.InferenceSession(path, options)
    inputs = {
        tensor.name: numpy.zeros([1, *tensor.shape[1:]], numpy.float32) for tensor in session.get_inputs()
    }
    print_result(
        path, "", "", statistics.median(timeit.repeat(lambda: session.run(None, inputs), number=1, repeat=41))
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bookctl")
    parser.add_argument("models", nargs="+", type=Path, help="an .onnx file is only timed, with ONNX Runtime")
    arguments = parser.parse_args()
    rows = [line.split("\t") for line in (DATA_DIRECTORY / "prediction.tsv").read_text().splitlines()]
    print("| Model | First | Among three | Time per position | Size |\n|---|---|---|---|---|")
    for model in arguments.models:
        time_onnx_model(model) if model.suffix == ".onnx" else measure_model(arguments.bookctl, model, rows)


if __name__ == "__main__":
    main()
