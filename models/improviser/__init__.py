"""A Markov source of melodies with an entropy control (after Bresin and Manduchi 1989)."""
