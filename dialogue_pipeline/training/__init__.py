"""Recipes, LightningCLI, callbacks and loggers."""
