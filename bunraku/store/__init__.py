"""The append-only log, with its clips and its erasable text."""
