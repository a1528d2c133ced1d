"""The messages that actors, the window and scripts exchange, by topic.

Decoded wire messages from the server travel the same way, as themselves.
"""
