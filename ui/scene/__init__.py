"""The 3D view. `stage` decides what to show, without Qt or OpenGL; `renderer` and `overlay` draw it."""
