"""The computer opponent: three races at the API's ten levels."""

from .computer import ComputerPlayer, run_until

__all__ = ["ComputerPlayer", "run_until"]
