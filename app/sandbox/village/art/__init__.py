"""Generates all of the village's models, textures and land. The entry point is `build.write_village`."""
