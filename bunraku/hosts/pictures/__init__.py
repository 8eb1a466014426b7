"""Plots and videos of a performance."""
