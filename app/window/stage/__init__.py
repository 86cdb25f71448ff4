"""The piano roll, with its ruler above and its lanes below."""
