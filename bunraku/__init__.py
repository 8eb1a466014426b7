"""Bunraku makes a Live2D character perform what it says."""

__version__ = "0.1.0"
