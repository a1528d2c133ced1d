"""Turns game data into what a graphics card takes: vertices, texture layers and baked poses. It needs no window."""
