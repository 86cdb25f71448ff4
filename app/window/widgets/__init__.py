"""Controls and displays that know nothing of the piece."""
