"""Whole systems: pipelines of stages, and end-to-end networks."""
