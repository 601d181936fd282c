"""The error for input that cannot be used."""


class InputError(Exception):
    """The user's input cannot be used. The message is one line that names the cause and the remedy."""
