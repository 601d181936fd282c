"""What the ladder starts: python run.py --GamePort P --LadderServer HOST --StartPort S --OpponentId ID"""

import os
import sys
from pathlib import Path

THREAD_SETTINGS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


def main() -> int:
    # NumPy and torch read these when they load. They would start a thread for each core of the host, not of the bot.
    os.environ.update(dict.fromkeys(THREAD_SETTINGS, "1"))

    from carl_sc2.ladder.live.arguments import read_arguments

    arguments = read_arguments(sys.argv[1:])

    from carl_sc2.ladder.live.game import play

    return play(Path(__file__).resolve().parent, arguments)


if __name__ == "__main__":
    sys.exit(main())
