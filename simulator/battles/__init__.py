"""The battles of SMAC, the StarCraft Multi-Agent Challenge, played by the simulator many at a time."""
