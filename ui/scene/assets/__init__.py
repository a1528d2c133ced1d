"""Turns game data into what the GPU needs: vertices, texture layers and baked poses. It needs no window."""
