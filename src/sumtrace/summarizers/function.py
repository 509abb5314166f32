"""A user's Python function or object as a summarizer."""

import hashlib
import inspect
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from operator import attrgetter
from pathlib import Path

from sumtrace.backends.jobs import QuotingError
from sumtrace.errors import DocumentError, InputError, SumtraceError
from sumtrace.protocols import Summarizer
from sumtrace.text.splitting.units import encodable
from sumtrace.types.text import Reply, Source

Function = Callable[[str], str | Sequence[str] | Reply | None]


@dataclass(frozen=True)
class Called:
    """A user's function or `Summarizer`, whose failure loses one document and not the run."""

    code: Function | Summarizer

    def __post_init__(self) -> None:
        if isinstance(self.code, type) and hasattr(self.code, "summarize"):
            name = self.code.__name__
            raise InputError(f"{name} is a class. Pass an object of it: {name}().")
        if inspect.iscoroutinefunction(getattr(self.code, "summarize", self.code)):
            raise InputError("A summarizer cannot be async. Wrap its call in asyncio.run.")

    def summarize(self, source: Source) -> Reply:
        code = self.code
        try:
            result = code.summarize(source) if hasattr(code, "summarize") else code(source.text)
        except (Exception, SystemExit) as error:  # the user's code may raise anything
            if isinstance(error, SumtraceError) and not isinstance(error, DocumentError):
                raise
            ours = f"the function raised {type(error).__name__}"
            raise QuotingError(ours, encodable(str(error))) from error
        if (reply := as_reply(result)) is None:
            kind = type(result).__name__
            raise DocumentError(f"the function returned {kind}, not text or a list of sentences")
        return reply


def as_reply(value: object) -> Reply | None:
    """Read text, a list of sentences or a Reply as a Reply. Anything else gives None."""
    if isinstance(value, Reply):
        return value
    if value is None or isinstance(value, str):
        return Reply(text=encodable(value or ""))
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return Reply(text=tuple(map(encodable, value)))
    return None


def can_summarize(value: object) -> bool:
    return callable(value) or hasattr(value, "summarize")


def import_function(target: str) -> tuple[Function | Summarizer, str | None]:
    """Import MODULE:FUNCTION, with a digest of its file, by which an edit retires its replies."""
    module_name, _, name = target.rpartition(":")
    if not module_name or not name:
        raise InputError(f"python/{target}: write python/MODULE:FUNCTION, as in python/mine:run.")
    path = Path(module_name)
    folder, module_name = (
        (path.parent, path.stem) if path.suffix == ".py" else (Path(), module_name)
    )
    # An installed command, unlike `python`, does not look in the current folder.
    if str(folder.resolve()) not in sys.path:
        sys.path.insert(0, str(folder.resolve()))
    try:
        module = import_module(module_name)
        function = attrgetter(name)(module)
    except Exception as error:  # importing runs the user's code
        raise InputError(
            f"python/{target}: {type(error).__name__}: {error}. The module must import from the "
            "current folder or be installed."
        ) from error
    if not can_summarize(function):
        raise InputError(f"python/{target}: {name} is not a function.")
    file = Path(getattr(module, "__file__", None) or "")
    return function, hashlib.sha256(file.read_bytes()).hexdigest() if file.is_file() else None
