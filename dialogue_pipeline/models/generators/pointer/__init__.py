"""The pointer generator of Pang (2019)."""
