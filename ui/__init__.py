"""The window. It knows the actors only by their messages."""
