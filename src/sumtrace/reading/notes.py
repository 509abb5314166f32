"""Lines that say what a reader left out, once however many rows it happens in."""

import logging
from collections.abc import Iterable
from itertools import islice

from sumtrace.text.splitting.bibliographies import bibliography_spans
from sumtrace.types.text import Document

_log = logging.getLogger(__name__)
_SHOWN = 10


class Notes:
    """What has been said while reading one file or corpus."""

    def __init__(self) -> None:
        self._said: set[str] = set()

    def once(self, where: str, note: str, level: int = logging.INFO) -> None:
        """Log `note` for the first place that it applies to."""
        if note not in self._said:
            self._said.add(note)
            _log.log(level, "%s: %s.", where, note)

    def of_bibliography(self, document: Document) -> Document:
        """Say so if the splitter will pass over a bibliography. Return the document."""
        texts = (source for source in document.sources if isinstance(source, str))
        if _log.isEnabledFor(logging.INFO) and any(any(bibliography_spans(t)) for t in texts):
            self.once(document.id, "a bibliography is no source, and is left out of the positions")
        return document


def listed(names: Iterable[str], count: int) -> str:
    """Return the first few of `count` names, for a message."""
    shown = [name[:100] for name in islice(names, _SHOWN)]
    return ", ".join(shown) + (f" and {count - len(shown):,} more" if count > len(shown) else "")
