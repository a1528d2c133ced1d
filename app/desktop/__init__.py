"""Joins the actors to the window: start-up, the shell and the Python console."""
