"""What scoring a model leaves on disk."""
