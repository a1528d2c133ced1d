"""What is configured on the user's machine: settings, passwords, server lists and the game data folder."""
