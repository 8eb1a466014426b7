"""Voices, audio files and mouth shapes."""
