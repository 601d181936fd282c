"""What happens on an event: commands, production, deaths. Plain Python, driven by the tables."""
