"""The `dialogue-pipeline` program."""
