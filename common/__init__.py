"""Plumbing that every package shares: errors, names as typed, whole files, digests and processes."""
