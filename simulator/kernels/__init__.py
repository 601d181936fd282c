"""What happens every loop, compiled with numba."""
