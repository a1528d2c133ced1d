"""Tells what the player asked for, how it ended and what went wrong, from the traffic alone."""
