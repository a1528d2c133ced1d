"""Everything that actors, the window and scripts say to each other, by topic.

Decoded wire messages from the server travel the same way, as themselves.
"""
