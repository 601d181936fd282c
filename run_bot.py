"""`carl play`, under the name that users know."""

import sys

from carl_sc2.cli.main import main

if __name__ == "__main__":
    main(["play", *sys.argv[1:]])
