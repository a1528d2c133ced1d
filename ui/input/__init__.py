"""Turns keyboard and mouse input into messages and camera moves."""
