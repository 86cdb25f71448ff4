"""The Qt window: `model` holds the state, and the rest shows it."""
