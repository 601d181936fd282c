"""The strategic layer: what to build, and whether to defend, grow or press."""
