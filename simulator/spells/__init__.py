"""Cast abilities, buffs and passive traits. The engine calls them through `spellbook.py`."""
