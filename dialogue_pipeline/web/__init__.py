"""The web pages and their API. Serving them needs the extra `web`."""
