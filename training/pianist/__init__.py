"""Fits the nets of the `pianist` style, and the weights of its rules."""
