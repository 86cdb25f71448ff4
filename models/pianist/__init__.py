"""The net that plays as pianists do: what it reads, its layers, and how its answers are sized."""
