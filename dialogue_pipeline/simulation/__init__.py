"""Simulated users, and dialogues made with them."""
