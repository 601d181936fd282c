"""Scores of the networks, with intervals over games."""
