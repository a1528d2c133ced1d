"""GLSL 1.20, which is all that macOS gives vispy, with array textures. Positions are from the shot's origin."""
