"""Sentences, and what they mean for the body."""
