"""Cast abilities, buffs and passive traits, on the hooks of `carl_sc2.simulator.engine.hooks`."""
