"""The python-sc2 side of the bot: perception, memory, map analysis and sending commands."""
