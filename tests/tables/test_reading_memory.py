"""The estimate of a read's memory, against the peak of a process that does the read."""

import gzip
import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from boundarylab.tables.upload import Upload

# Arrow and calamine allocate outside Python, so the peak is asked of the system.
READ = r"""
import re, sys
from pathlib import Path
from boundarylab.tables import read_table

def status(field):
    return 1024 * int(re.search(field + r":\s*(\d+)", Path("/proc/self/status").read_text())[1])

read_table(b"a,b\n1.5,x\n", "loads the libraries")
data = sys.stdin.buffer.read()
before = status("VmRSS")
read_table(data, "large")
print(status("VmHWM") - before)
"""


def numbers(rows):
    return pd.DataFrame(np.random.default_rng(0).normal(size=(rows, 20))).add_prefix("x")


def digits(rows):
    return numbers(rows).abs().astype(int)


def text(rows):
    return digits(rows).map(["north-east", "far away, really", "süd", *"abc"].__getitem__)


def as_csv(frame, times):
    header, body = frame.to_csv(index=False).encode().split(b"\n", 1)
    return header + b"\n" + body * times


def as_xlsx(frame):
    frame.to_excel(data := io.BytesIO(), index=False)
    return data.getvalue()


FILES = {
    "long numbers": lambda: as_csv(numbers(1000), 40),
    "single digits": lambda: as_csv(digits(1000), 100),
    "text under a title": lambda: b"Title\n" + as_csv(text(1000), 50),
    "gzip": lambda: gzip.compress(as_csv(numbers(1000).round(2), 80), 1),
    "xlsx": lambda: as_xlsx(numbers(6000)),
    "Parquet": lambda: numbers(200_000).to_parquet(),
}


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
@pytest.mark.parametrize("kind", FILES)
def test_the_estimate_is_above_the_peak_but_not_far(kind):
    data = FILES[kind]()
    peak = int(subprocess.check_output([sys.executable, "-c", READ], input=data))
    assert peak <= Upload(kind, data).reading_bytes <= 4 * peak
