"""Trade, fellowships, allegiances, friends, titles and salvaging."""
