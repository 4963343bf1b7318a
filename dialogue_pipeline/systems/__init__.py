"""Whole systems, and talking to them."""
