"""The immutable facts of a session, and how they are stored."""
