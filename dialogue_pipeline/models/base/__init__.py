"""What every learned stage shares: the base classes, their data, scoring and checkpoints."""
