"""The bot: `Agent`, a plain function of observations, and `CarlBot`, its python-sc2 face."""
