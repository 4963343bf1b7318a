"""The Lightning side: every learned stage and system."""
