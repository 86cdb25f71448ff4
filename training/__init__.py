"""Commands that fit the shipped weights and reproduce the papers."""
