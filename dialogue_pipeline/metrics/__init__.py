"""Corpus metrics, as torchmetrics."""
