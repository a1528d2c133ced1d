"""The request engine: it runs every request of a script or the window, and decides how each ended."""
