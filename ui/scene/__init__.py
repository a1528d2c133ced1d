"""The 3D view. `composer` decides what to show, without Qt or OpenGL; `gpu.renderer` and `overlay` draw it."""
