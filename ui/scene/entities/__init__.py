"""The entities in the scene: their models, meshes and animation."""
