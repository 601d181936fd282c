"""What the simulator derives from the tables of `gamedata`."""
