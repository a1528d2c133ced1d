"""Sends requests to the server one at a time, and matches its replies to them."""
