"""Citation markers, such as [1] and [^note], which point at a source and claim nothing."""

import re

_NUMBERS = r"\d{1,3}(?: ?[,;–-] ?\d{1,3}){0,20}"
_PLACE = r"(?:source|doc(?:ument)?|ref|cite|citation|chunk|passage|turn|line|page|pp?\.)s?"
_NAMED = rf"(?i:{_PLACE}[:_ #-]{{0,2}}{_NUMBERS}(?:[,;] ?{_PLACE}[:_ #-]{{0,2}}{_NUMBERS}){{0,9}})"
_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?"
_STRETCH = rf"{_CLOCK}(?: ?[–-] ?{_CLOCK})?"
# In round brackets, "(10:30)" may be a time of day, and "(2:03:59)" a runner's.
_IN_A_RECORDING = (
    rf"\[(?:[A-Z][\w .]{{0,30}}(?:,| @) )?{_STRETCH}\]|\((?=00:|0\d:\d\d:){_STRETCH}\)"
)
_TARGET = r"\((?:https?://|#)[^\s()]{0,500}\)"
MARKER = "|".join(
    (
        rf"\[\[{_NUMBERS}\]\](?:{_TARGET})?",
        rf"\[(?:{_NUMBERS}|{_NAMED}|\^[\w.-]{{1,30}}\^?|[SD]\d{{1,3}})\](?:{_TARGET})?",
        r"\[(?i:source|cite|citation)s?(?::[^\]\n]{1,100}|_start|_end)\]",
        r"\((?i:source|citation)s?: [^()\n]{1,100}\)",
        rf"\[(?i:source|link)\]{_TARGET}",
        rf"\((?=(?i:source|doc|ref|cit)){_NAMED}\)",
        rf"\(\[[^\]\n]{{1,80}}\]{_TARGET}\)",  # a link in brackets of its own
        r"【(?:\d[\d:, ]{0,20}|[^】\n]{0,40}†[^】\n]{0,100})】",
        r"\ue200[^\ue201\n]{1,200}\ue201",  # ChatGPT's
        r":contentReference\[[\w:]{1,20}\]\{index=\d{1,3}\}",
        rf"<sup>\[?{_NUMBERS}\]?</sup>",
        r"[¹²³⁴-⁹](?<=[.,;!?][¹²³⁴-⁹])[⁰¹²³⁴-⁹]?",  # after a word, it may be a power
    )
)
# The first character is tested on its own, which lets the search skip plain text quickly.
_ANY = re.compile(rf"(?=[\[(【\ue200:<¹²³⁴-⁹])(?:{MARKER}|{_IN_A_RECORDING})")
_WITH_SPACE = re.compile(rf" ?(?:{_ANY.pattern})(?:,? ?(?:{_ANY.pattern}))*")


def marker_spans(text: str) -> list[tuple[int, int]]:
    """Return the start and end of each citation marker in `text`."""
    return [found.span() for found in _ANY.finditer(text)]


def without_markers(text: str) -> str:
    """Return `text` as it would be written with no citation markers."""

    def gap(found: re.Match[str]) -> str:
        return " " if text[found.end() : found.end() + 1].isalnum() else ""

    return _WITH_SPACE.sub(gap, text).strip()
