"""From keys and the mouse to messages and camera moves."""
