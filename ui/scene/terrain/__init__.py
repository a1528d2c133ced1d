"""The land in the scene: loading landblocks, and choosing the visible parts."""
