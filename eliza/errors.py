"""The root of every error that is the input's fault and not the program's."""


class ElizaError(Exception):
    """Bad input. The message names the file, the place and the cause, and is fit to show as it is."""
