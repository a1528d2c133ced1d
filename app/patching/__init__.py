"""Takes a server's patches to the game data, and reports the versions of our files to it."""
