"""The fight model: who wins a fight, and what is left."""
