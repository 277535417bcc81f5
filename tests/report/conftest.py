import io

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def readings():
    """Make independent normal rows of four measurements in unlike units."""

    def make(n, seed=0, start=None):
        values = np.random.default_rng(seed).standard_normal((n, 4)) * [2, 0.01, 30, 1] + [50, 1, 900, 0]
        frame = pd.DataFrame(values, columns=["flow", "pressure", "speed", "tilt"])
        if start:
            frame.insert(0, "when", pd.date_range(start, periods=n, freq="min"))
        return frame

    return make


@pytest.fixture
def as_file():
    """Turn a frame into an open CSV file."""

    def write(frame, **options):
        return io.BytesIO(frame.to_csv(index=False, **options).encode())

    return write
