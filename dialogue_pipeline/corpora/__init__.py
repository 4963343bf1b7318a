"""Readers that turn files into a `Corpus`, with their downloads and cache."""
