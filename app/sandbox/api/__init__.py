"""The public methods of `Sandbox` that build a scene and control the world."""
