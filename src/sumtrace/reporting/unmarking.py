"""A sentence as its reader sees it, without Markdown's marks."""

import re
from bisect import bisect_left
from dataclasses import dataclass

from sumtrace.text.replies.markdown import inline_text

# Only what can hardly be anything else: 2*3*4 and __init__ stay as they are.
_MARKED = re.compile(r"\*\*|\]\(|`\w|(?<![\w*])\*\w")
_EDGES = re.compile(r"^#{1,6} +|^\| *(?=.*\|$)")


@dataclass(frozen=True)
class Unmarked:
    text: str
    places: list[int] | None = None  # of each character in the marked text, if it had marks

    def at(self, offset: int) -> int:
        """Return where an offset into the marked text falls in this one."""
        return offset if self.places is None else bisect_left(self.places, offset)


def unmarked(text: str) -> Unmarked:
    """Take the marks off a sentence. One that may hold HTML is left whole, so that it shows."""
    edge, marked = (
        _EDGES.match(text),
        ("*" in text or "`" in text or "](" in text) and _MARKED.search(text),
    )
    if not (edge or marked) or re.search(r"<[a-zA-Z/]", text):
        return Unmarked(text)
    is_row = bool(edge) and text.startswith("|")
    shown = text[edge.end() if edge else 0 :].rstrip("| " if is_row else "")
    shown = inline_text(shown) if marked else shown
    places, at = [], 0
    for letter in shown:
        if (found := text.find(letter, at)) >= 0:  # an entity's letter is not there
            at = found + 1
        places.append(at - 1)
    return Unmarked(shown.replace("|", "·") if is_row else shown, places)
