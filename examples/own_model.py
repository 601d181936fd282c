"""python examples/own_model.py DATASET OUT

Fits a logistic regression to the exported rows, and scores it beside the shipped win network.
"""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
from scipy.special import expit

FEATURES = ["workers", "supply_used", "own_army_value", "own_bases", "trade_balance", "lost_workers", "killed_workers"]
PENALTY = 100.0
"""On the squared weights. The rows of a game are much alike, so there is less evidence than there seems to be."""


def carl(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "carl_sc2", *map(str, arguments)], check=True)


def read_split(tables: Path, split: str) -> pa.Table:
    return pq.read_table(tables, columns=["row_id", "won", *FEATURES], filters=[("split", "=", split)])


def inputs(table: pa.Table) -> np.ndarray:
    return np.column_stack([np.ones(table.num_rows), *(10 * table[name].to_numpy() for name in FEATURES)])


def fit(rows: np.ndarray, won: np.ndarray) -> np.ndarray:
    """Newton's method."""
    weights = np.zeros(rows.shape[1])
    for _ in range(10):
        chances = expit(rows @ weights)
        curvature = (rows.T * chances * (1 - chances)) @ rows + PENALTY * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, rows.T @ (chances - won) + PENALTY * weights)
    return weights


def main(dataset: Path, out: Path) -> None:
    carl("dataset", "export", dataset, "--task", "win", "--out", out / "tables")
    train, test = read_split(out / "tables", "train"), read_split(out / "tables", "test")
    weights = fit(inputs(train), train["won"].to_numpy())
    predictions = pa.table({"row_id": test["row_id"], "win_probability": expit(inputs(test) @ weights)})
    pyarrow.csv.write_csv(predictions, out / "logistic.csv")
    carl("evaluate", dataset, "--predictions", out / "logistic.csv", "--out", out / "plots")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
