"""Collision shapes, the loaded land, and the tests of a body against them."""
