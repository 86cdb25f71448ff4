"""Performance rules and decision rules."""
