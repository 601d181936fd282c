"""Keeps the numerical libraries' threads from waiting on one another on a busy machine."""

import os
import sys

_SETTINGS = {"OPENBLAS_NUM_THREADS": "1", "VECLIB_MAXIMUM_THREADS": "1", "OMP_WAIT_POLICY": "PASSIVE"}
"""NumPy's products here are small. torch's threads, where a large network has them, sleep and do not spin."""


def limit_threads() -> None:
    """The libraries read these as they load, and workers inherit them. The user's own settings stand."""
    if "numpy" not in sys.modules:
        for name, value in _SETTINGS.items():
            os.environ.setdefault(name, value)
