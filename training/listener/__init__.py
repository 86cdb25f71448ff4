"""Fits the default listener: its live, whole-file and phrase nets."""
