"""Tools for making meshes, textures, cells and animations in code, and for turning them into DAT records."""
