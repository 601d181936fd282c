"""Supply."""

MOST_SUPPLY = 200
"""No number of depots, pylons or overlords raises the cap beyond this."""
