"""Griffith's model (1994): keys and degrees as categories of how pitches and intervals are used."""
