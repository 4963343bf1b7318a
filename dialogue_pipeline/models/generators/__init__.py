"""Response generators."""
