"""What a chat model says around its summary, or in place of one.

A line's look only raises the question. It stays if the source says it, or if it states anything.
"""

import re
from collections.abc import Iterator

from sumtrace.text.function_words import FOREIGN_SUMMARY_NAMES, SUMMARY_NAMES
from sumtrace.text.overlap import OtherText, own_words
from sumtrace.text.words import count_words

_THINK_TAG = re.compile(r"<(/?)(?:think|thinking|thought|reasoning)>", re.IGNORECASE)
_NAME = re.compile(rf"(?<![a-z])(?:{SUMMARY_NAMES})(?![a-z])", re.IGNORECASE)
_OFFER = re.compile(
    r"\b(?:(?:here|below|the following)(?:['’]s| is| are)|let me|I(?:['’]d|['’]ll| can| will))\b"
    r"|^(?:sure(?: thing)?|certainly|of course|ok(?:ay)?|absolutely|alright)[!.]$"
    r"|^thank you for|^based on the",
    re.IGNORECASE,
)
_SIGN_OFF = re.compile(
    r"\W*(?:if you\b.{0,100}|please |i )?(?:let me know|feel free to|hope th\w+ .{0,15}help"
    r"|would you like|is there anything else|word count:|\d+ words\)"
    rf"|note\b.{{0,40}}\b(?:the|this|these|my) (?:{SUMMARY_NAMES})|¿.{{0,100}}resumen\?)",
    re.IGNORECASE,
)
REFUSAL = re.compile(
    r"(?:(?:i['’]m|i am) (?:sorry|afraid)|i apologi[sz]e|sorry|unfortunately|as an ai[\w ]{0,25})?"
    r"[,.!]?\s*(?:but )?"
    r"(?:i(?: can ?not| can['’]t| won['’]t| will not| must decline to|(?: am|['’]m) (?:un|not )able"
    r" to| do(?: not|n['’]t) feel comfortable) (?:help|assist|summari|provid|fulfil|comply|generat"
    r"|creat|writ|do th|access|complete|produc|answer|process|continue)"
    r"|(?:there is no|i do(?: not|n['’]t) see|you have(?: not|n['’]t) provided)\b.{0,9}"
    r"(?:text|article|document|transcript)\b.{0,40}(?:summari|provided)"
    r"|(?:please|c\w+ you)\b.{0,70}(?:me to|like|I can|I will) summari"
    r"|it (?:looks|seems).{0,6} you (?:forgot|did(?: not|n['’]t)))",
    re.IGNORECASE,
)
# A verb, a denial or a figure makes a statement of a few words: "Refund denied".
_STATES = re.compile(
    r"(?i:\b(?:\w{2,}[^\We]ed|agreed|is|are|was|were|has|have|will|must|no|not|paid|sent|won|lost"
    r"|sold|rose|fell)\b)|[$€£%]|\d{3}|: \d\d|^\W*\d+ "
)
_STATEMENT = 4  # words of its own
_NEARLY_ALL = 0.9  # of its stems: a preamble names the source's subject, and is still no claim


def think_blocks(text: str) -> Iterator[tuple[int, int]]:
    """Yield a model's reasoning. A template may hold its first tag, and a limit cut its last."""
    done, opened = 0, None
    for tag in _THINK_TAG.finditer(text):
        if tag[1]:
            yield opened or done, tag.end()
            done, opened = tag.end(), None
        elif opened is None:
            opened = tag.start()
    if opened is not None:
        yield opened, len(text)


def without_thinking(text: str) -> str:
    edges = [0, *(edge for span in think_blocks(text) for edge in span), len(text)]
    return "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def is_label(line: str, source: OtherText, *, english: bool) -> bool:
    """Return whether a heading only names a subject, as "Next steps" does."""
    own = own_words(line)
    size = min(
        sum(english or not re.fullmatch("[a-z]{1,3}", word) for word in own), count_words(line)
    )
    states = size >= _STATEMENT or (size > 1 and bool(_STATES.search(line)))
    if size == _STATEMENT - 1 == len(line.split()):  # "Profit falls sharply"
        states |= line[1:].islower() and not line.endswith(":")
    return not states and not (own and source.says(line))


def is_preamble(line: str, source: OtherText, *, first: bool, heads: bool) -> bool:
    """Return whether a line announces the summary. It `heads` others as a heading or by a colon."""
    name, offer = _NAME.search(line), _OFFER.search(line)
    if not (name or offer) or ": " in line or (REFUSAL.match(line) and not heads):
        return False
    own = own_words(line)
    states = re.search("[$€£%]", line) or any(word.endswith("ed") for word in own)
    if states and len(own) > 2 * bool(name):
        return False
    if not name or not heads:
        announces = len(own) <= (0 if line[0] == "I" or not offer else 3 if name else 2 * heads)
    else:
        # "The judge granted summary judgment:" has a subject of its own, and "Here is" has none.
        opening = offer if offer and offer.start() < name.start() else name
        before, after = line[: opening.start()], line[name.end() :].split()[: opening is name]
        foreign = (first or not before) and re.fullmatch(FOREIGN_SUMMARY_NAMES, name[0].lower())
        announces = bool(foreign or REFUSAL.match(before)) or not own_words(
            " ".join([before, *after])
        )
    return announces and not source.says(line, _NEARLY_ALL)


def is_sign_off(line: str, source: OtherText) -> bool:
    own = own_words(line) if _SIGN_OFF.match(" ".join(line.split())) else None
    return own is not None and not (own[1:] and (any(map(str.isdigit, own)) or source.says(line)))
