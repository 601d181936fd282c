"""A recording as one page that plays it back."""
