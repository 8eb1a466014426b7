"""Asking servers and the model hub, for voices and planners alike."""
