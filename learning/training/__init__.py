"""Training: rows laid out as sequences, one loop for every network, and the runs that `carl train` makes."""
