"""Where sentences end inside one stretch of running text.

sentencex knows each language's abbreviations. It reads a stand-in of the same length as the text,
so its offsets hold, in which wrapped, tokenized or lowercased text looks like clean text.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

import sentencex

Span = tuple[int, int]

LONGEST_SENTENCE = 2000  # characters; text with no punctuation must still have positions

# sentencex never splits inside quotes or brackets, but a quotation can run for paragraphs.
_BLANKED = re.compile(r"""[^\S ]|["'`“”„‘’«»‹›()「」『』（）*_\u200b\ufeff]""")
_APOSTROPHE = re.compile(r"['’](?=[a-z]{1,2}\b)")
_LOOSE_STOP = re.compile(r"(?<=\w) \.(?= |$)")
_AFTER_STOP = re.compile(r"(?<=[.!?] ) {0,4}[a-z]")
_ANY_STOP = re.compile(r"[^\w ,\-].*\w", re.DOTALL)
_WORD = re.compile(r"[^\W_]")
_CLOSERS = re.compile(r"""(?:[.!?…"'”’»“«›)\]」』）*_]| (?:''|[”’)\]])(?!\w)| »(?!\w))*""")
_GLUED_START = re.compile(r"""["'“‘(]?(?:[A-ZÀ-Þ][a-zß-ÿ'’]|[AI] )""")
_GLUED_NAME = re.compile(r"[^\s.,;:!?]{0,40}(?:[(/@=_]|\.[a-z])")  # Console.Write(), A.Roe@b.org
_CONTINUES = re.compile(r"\s*(?:[,;:]|と|って)")
_SPEECH_TAG = re.compile(r"\s*(?:[\w.]+ ){0,3}(?:said|says|asked|asks|wrote|shouted|replied)\b")
_LOWERCASE_WORD = re.compile(r"\s*[a-zß-ÿ]+\b")
_ASIDE = re.compile(r"\([^()]{1,200}\)")
_PAUSE = re.compile(r".*[;:,，；、]\s*|.*\s", re.DOTALL)


def sentence_spans(text: str, language: str, *, cased: bool) -> Iterator[Span]:
    """The sentences of `text`, without the space around them. `cased`: its author used capitals."""
    cuts = [0, *_ends(text, language, cased), len(text)]
    for start, end in pairwise(cuts):
        while end - start > LONGEST_SENTENCE:
            pause = _PAUSE.match(text, start + LONGEST_SENTENCE // 4, start + LONGEST_SENTENCE // 2)
            cut = pause.end() if pause else start + LONGEST_SENTENCE // 2
            yield from worded(text, start, cut)
            start = cut
        yield from worded(text, start, end)


def worded(text: str, start: int, end: int) -> Iterator[Span]:
    """The span without the space around it, if it holds a letter or a digit."""
    if _WORD.search(text, start, end):
        piece = text[start:end]
        yield end - len(piece.lstrip()), start + len(piece.rstrip())


def _ends(text: str, language: str, cased: bool) -> Iterator[int]:
    if not _ANY_STOP.search(text[:LONGEST_SENTENCE]) and len(text) <= LONGEST_SENTENCE:
        return
    stand_in = _stand_in(text, cased)
    inside_aside = {
        offset
        for aside in _ASIDE.finditer(text)
        for offset in range(aside.start() + 1, aside.end() - 1)
    }
    last = counted = quotes = 0
    for found in sentencex.get_sentence_boundaries(language, stand_in)[:-1]:
        stop = found["start_index"] + len(found["text"].rstrip())
        if stop <= last:
            continue
        stop += text[stop - 1] == " "  # a loose full stop was moved one place to the left
        closers = _CLOSERS.match(text, stop)
        end = closers.end() if closers else stop
        quotes += text.count('"', counted, stop)
        counted = stop
        # With space on both sides or on neither, only the count says whether a quote closes.
        if quotes % 2 and text.startswith(' " ', end):
            end += 2
        elif text[end - 1] in '"“' and text[end : end + 1].isalnum():
            end -= (text[end - 1] == "“" and text[stop - 1] not in "。！？") or not quotes % 2
        if end in inside_aside or not _is_end(text, stop, end, cased):
            continue
        if _WORD.search(text, last, end) and _WORD.search(text, end):
            yield end
        last = end if _WORD.search(text, last, end) else last


def _stand_in(text: str, cased: bool) -> str:
    text = _BLANKED.sub(" ", _APOSTROPHE.sub("x", text))
    text = _LOOSE_STOP.sub(". ", text)
    return text if cased else _AFTER_STOP.sub(lambda found: found[0].upper(), text)


def _is_end(text: str, stop: int, end: int, cased: bool) -> bool:
    """`stop` is just past the punctuation, and `end` past any closing quotes as well."""
    if _CONTINUES.match(text, end):
        return False
    if text[stop - 1] in ".!?" and text[end : end + 1].isascii() and text[end : end + 1].strip():
        return bool(_GLUED_START.match(text, end)) and not _GLUED_NAME.match(text, end)
    if end > stop:  # "Why?" she asked.
        if cased:
            return not _LOWERCASE_WORD.match(text, end)
        return text[stop - 1] == "." or not _SPEECH_TAG.match(text, end)
    return True
