"""The pages of the side drawer."""
