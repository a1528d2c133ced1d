"""Tools for making models, textures, cells and animations as DAT records."""
