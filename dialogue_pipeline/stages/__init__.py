"""What every learned stage shares: the module base class, its data and its checkpoint."""
