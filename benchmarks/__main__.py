"""Times every command and the public functions, on a small and a large input.

python -m benchmarks                    all of it, and then the benchmarks that compare with peers in depth
python -m benchmarks --quick            the small inputs alone
python -m benchmarks play "cases *"     the rows that these names or patterns pick
"""

import argparse
import os
import sys
import tempfile
from fnmatch import fnmatch
from pathlib import Path

from carl_sc2.ladder.run import THREAD_SETTINGS


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rows", nargs="*", help="names of rows, their first words, or patterns")
    parser.add_argument("--quick", action="store_true", help="only the small inputs")
    parser.add_argument("--list", action="store_true", help="name the rows, and time nothing")
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[2] / "shared", help="replays and maps")
    parser.add_argument("--smax", metavar="PYTHON", help="a Python with jaxmarl, for simulator_battles")
    options = parser.parse_args()
    os.environ.update(dict.fromkeys(THREAD_SETTINGS, "1"))  # Before NumPy loads: idle threads spin, and count as CPU.

    from benchmarks.suite import commands, comparisons, functions
    from benchmarks.suite.inputs import Inputs, NoDataError
    from benchmarks.suite.timing import HEADING, line

    def picked(names: list[str]) -> list[str]:
        patterns = options.rows or ["*"]
        return [name for name in names if any(fnmatch(name, each) or name.startswith(f"{each} ") for each in patterns)]

    rows = commands.ROWS | functions.ROWS
    names, compared = picked(list(rows)), [] if options.quick else picked(list(comparisons.ARGUMENTS))
    if not (names or compared):
        parser.error(f"no row matches {' '.join(options.rows)}; --list names them")
    if options.list:
        return print("\n".join(names + compared))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        os.environ["CARL_HOME"] = str(Path(scratch, "home"))
        os.environ.pop("SC2PATH", None)
        sizes = [Inputs(options.data.absolute(), Path(scratch), large) for large in (False, True)]
        print(HEADING * bool(names))
        for name in names:
            for inputs in sizes[:1] if options.quick or name in commands.ONE_SIZE | functions.ONE_SIZE else sizes:
                try:
                    print(line(name, rows[name](inputs)), flush=True)
                except NoDataError as error:
                    print(f"{name}: skipped, since {error}", file=sys.stderr)
        for name in compared:
            try:
                comparisons.run(name, sizes[1], options.smax)
            except NoDataError as error:
                print(f"{name}: skipped, since {error}", file=sys.stderr)


if __name__ == "__main__":
    main()
