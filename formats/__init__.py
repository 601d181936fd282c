"""Files that the simulator and the dataset both read: captures of real games, and simulator replays."""
