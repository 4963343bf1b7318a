"""Belief trackers."""
