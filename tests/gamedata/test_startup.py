import subprocess
import sys

PROGRAM = """
import gc, weakref
from carl_sc2.gamedata.startup import spare_imports_from_collection
spare_imports_from_collection()
import decimal
gc.collect()
class Ring: pass
ring = Ring(); ring.next = ring; alive = weakref.ref(ring); del ring
gc.collect()
print(gc.get_freeze_count() > 1000, alive())
"""


def test_imports_are_set_aside_and_later_garbage_is_still_collected():
    assert subprocess.check_output([sys.executable, "-c", PROGRAM], text=True).split() == ["True", "None"]
