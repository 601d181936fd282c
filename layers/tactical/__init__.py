"""The tactical layer: the case-based learner chooses Attack, Explore, Retreat or Conquer for each squad."""
