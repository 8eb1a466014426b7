"""Trains the planners' models from the sentence bank."""
