"""Tables for the benchmarks to upload."""

import numpy as np
import pandas as pd

from .harness import make_table


def messy_csv(rows: int, seed: int = 0, classes: int = 2) -> bytes:
    """20 features, five of them text categories, with 3% of the cells empty."""
    table = make_table(rows, 20, classes, categories=5, missing=0.03, seed=seed)
    frame = pd.DataFrame(table.X.round(4), columns=[f"feature {j}" for j in range(20)])
    for name in frame.columns[table.categorical]:
        frame[name] = frame[name].map({code: f"kind {chr(97 + code)}" for code in range(10)})
    frame["outcome"] = np.array(["no", "yes", *(f"class {k}" for k in range(2, classes))])[table.y]
    return frame.to_csv(index=False).encode()
