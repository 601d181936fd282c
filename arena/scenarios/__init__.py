"""Scenarios: what one says, how it is set up through the API's debug commands, and how its end and score are judged."""
