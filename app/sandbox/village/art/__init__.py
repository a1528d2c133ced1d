"""Everything in the village, made from code. `build.write_village` is the way in."""
