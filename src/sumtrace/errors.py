"""The failures that a user can act on. Each says what was wrong, where, and what to do."""


class SumtraceError(Exception):
    """Base of every error that sumtrace raises on purpose."""

    exit_status = 2


class InputError(SumtraceError, ValueError):
    """A file, a row or an option cannot be used."""


class ModelError(SumtraceError, RuntimeError):
    """A model or a service failed in a way that stops the whole run."""

    exit_status = 3


class DocumentError(ModelError):
    """A summarizer or judge failed on one document. A run lists it as skipped and goes on."""


def missing_extra(what: str, extra: str) -> str:
    """Word the message for a feature whose optional libraries are not installed."""
    return f"{what} needs the {extra} extra. Run: pip install 'sumtrace[{extra}]'"
