"""Scores of states, acts and sentences."""
