"""Reading and writing files so that errors name them and nothing is lost."""
