"""What runs on the ladder, from inside the zip."""
