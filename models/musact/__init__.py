"""Bharucha's MUSACT, and Tillmann's self-organising maps that learn its links."""
