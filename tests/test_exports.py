import ast
import subprocess
import sys
from pathlib import Path

import pytest

import carl_sc2


def test_type_checkers_and_the_ladder_zip_are_told_of_each_name_that_loads():
    imports = ast.walk(ast.parse(Path(carl_sc2.__file__).read_text(encoding="utf-8")))
    told = {one.asname: node.module for node in imports if getattr(node, "level", 0) for one in node.names}
    assert told == carl_sc2._MODULES
    assert all(getattr(carl_sc2, name) is not None for name in carl_sc2.__all__)
    with pytest.raises(ImportError):
        from carl_sc2 import CarlsBot  # noqa: F401


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, carl_sc2; sys.exit(bool({'numpy', 'sc2', 'torch', 'sqlalchemy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-P", "-c", code]).returncode == 0
