"""Poses, intents, plans, primitives, limits and mixing: arithmetic, with no I/O."""
