"""Shaders in GLSL 1.20 (all that macOS gives vispy) with array textures. Positions are from the frame's origin."""
