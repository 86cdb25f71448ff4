"""The missing voice of four, predicted from relative pitch."""
