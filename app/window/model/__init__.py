"""What the window shows and changes, with no widget in it."""
