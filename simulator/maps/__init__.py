"""Maps for the simulator: generated ones, and captures of real ones."""
