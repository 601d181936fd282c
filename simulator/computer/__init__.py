"""The computer opponent: three races at the API's ten levels."""

from .computer import Computer, run_until

__all__ = ["Computer", "run_until"]
