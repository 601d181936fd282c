"""Cast abilities, buffs and passive traits, on the hooks of `simulator.engine.hooks`."""
