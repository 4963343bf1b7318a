"""Normalising, finding values in text, delexicalising and tokenizing."""
