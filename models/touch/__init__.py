"""How hard a pianist would strike a note, judged from the past alone."""
