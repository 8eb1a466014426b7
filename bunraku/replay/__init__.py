"""Exact replay, re-simulation and explanation of past sessions."""
