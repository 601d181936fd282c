"""Reading StarCraft II replay files without the game."""
