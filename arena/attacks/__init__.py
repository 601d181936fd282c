"""Scripted opponents that play the ladder's usual attacks. They are the yardstick for the bot's defence."""
