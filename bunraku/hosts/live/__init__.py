"""A stage in real time, for Python programs and for the service."""
