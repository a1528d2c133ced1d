"""OpenGL objects, GPU memory, shaders and the renderer."""
