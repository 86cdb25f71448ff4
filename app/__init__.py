"""The command line, the window and the settings."""
