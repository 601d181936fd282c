"""The tactical layer of the CARL paper's own game: an army with no economy, and territories to conquer."""
