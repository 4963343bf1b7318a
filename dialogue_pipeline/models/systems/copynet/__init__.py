"""The copy network of Eric and Manning (2017)."""
