"""The public name of the call that shortens a program's start. See docs/benchmarks.md."""

from ..common.startup import spare_imports_from_collection as spare_imports_from_collection
