"""Failures that a user can act on."""


class CscError(Exception):
    """A failure whose message names the cause, and is fit to show without a traceback."""


class ModelError(CscError):
    """A model cannot be found, downloaded or loaded."""
