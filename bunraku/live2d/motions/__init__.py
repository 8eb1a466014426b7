"""Motion files in and out, and the portable form in which motions travel between models."""
