"""Simulator games that the win network and the choice of army learn from."""
