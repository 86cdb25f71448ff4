"""The experiments of Griffith, and of Tillmann and Bharucha, run again."""
