"""The base of every error that is the user's to correct."""


class InputError(Exception):
    """Something that the user typed or wrote cannot be used. The message says why."""
