"""The errors that reach a user as one message."""


class InputError(ValueError):
    """Bad usage or input. The message names the file, the key and the cause."""


class StatementError(TypeError):
    """A statement is ill-formed or ill-typed, raised where it is written."""
