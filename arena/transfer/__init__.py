"""The CARL paper's transfer experiments."""
