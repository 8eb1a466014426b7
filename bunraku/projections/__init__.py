"""Disposable tables that follow the log."""
