"""Searches and compares many captures. It imports nothing here, so that a worker process starts quickly."""
