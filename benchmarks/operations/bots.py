"""CARL with no operation, with all, and with each alone, for `carl compare`.

carl compare --bot benchmarks/operations/bots.py:MedivacDrop --bot benchmarks/operations/bots.py:NoOperations ...
"""

from carl_sc2 import OPERATIONS, CarlBot, OperationSettings, Parts, TacticalSettings


def parts_with(*names: str) -> Parts:
    return Parts(tactical_settings=TacticalSettings(operations=OperationSettings(enabled=names, buys_for=names)))


def class_name(operation: str) -> str:
    return "".join(filter(str.isalnum, operation.title()))


class NoOperations(CarlBot):
    parts = parts_with()


class AllOperations(CarlBot):
    parts = parts_with(*OPERATIONS)


globals().update(
    {class_name(name): type(class_name(name), (CarlBot,), {"parts": parts_with(name)}) for name in OPERATIONS}
)
