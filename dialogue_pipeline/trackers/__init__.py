"""Dialogue state trackers."""
