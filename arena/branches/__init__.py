"""Trains cases from branches: a game is copied at a decision, and each choice is played out."""
