"""Many games, with their journal and their standings."""
