"""The error that users are meant to read."""


class Refusal(Exception):
    """Something that was asked cannot be done. The message is one line and names the cause."""
