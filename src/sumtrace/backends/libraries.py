"""What the back ends need to know of the libraries under them."""

from importlib.util import find_spec


def has_torch() -> bool:
    """Tell whether the torch extra is installed, without importing it."""
    return bool(find_spec("torch") and find_spec("transformers"))


def first_line(error: BaseException) -> str:
    """Return the start of a library's message, which may run on for a page."""
    return str(error).strip().partition("\n")[0]
