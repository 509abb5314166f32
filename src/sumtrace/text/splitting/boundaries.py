"""Where sentences end inside one stretch of running text.

sentencex knows each language's abbreviations. It reads a stand-in of the same length as the text,
so its offsets hold, in which wrapped, tokenized or lowercased text looks like clean text.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

import sentencex

from sumtrace.text.markers import MARKER
from sumtrace.text.splitting.abbreviations import is_abbreviation

Span = tuple[int, int]

LONGEST_SENTENCE = 2000  # characters; text with no punctuation must still have positions

# sentencex never splits inside quotes or brackets, but a quotation can run for paragraphs.
_BLANKED = re.compile(r"""[^\S ]|["'`“”„‘’«»‹›()「」『』（）*_\u200b\ufeff]""")
_APOSTROPHE = re.compile(r"['’](?=[a-z]{1,2}\b)")
_LOOSE_STOP = re.compile(r" \.(?<=\w \.)(?= |$)")
# sentencex goes by the capital after a stop, which lowercased text has lost. After "u.s.", "et al."
# or "...", only a word that often opens a sentence gets it back.
_OPENER = re.compile(
    r"(?<=[.!?] )(?:(?<!\.[a-z]\. )(?<!\.\. )(?<! al\. ) {0,4}[a-z]"
    r"| {0,4}(?:the|he|she|it|they|we|this|but|then|there)\b)"
)
# sentencex takes these for abbreviations in English, but they end a sentence more often.
_PLAIN_WORD = re.compile(
    r"(?<= )(?:me|[Mm]ay|ill|art|arc|no|miss|ok|OK|C[AFT]|VA|DC)\.(?= +[^\d ])"
)
# Markers after a stop belong to the sentence before them, and the word after them decides.
_FOOTNOTE = r"(?<=[a-z]{3}\.)\d\d?(?:[,–-]\d\d?){0,9}(?= [A-Z][a-z])"  # once a superscript
_CITED = rf"(?: ?(?:{MARKER}|{_FOOTNOTE}|\[\d{{4}}[a-z]?\])){{1,20}}"
_MARKERS = re.compile(_CITED)
_STOP_AND_MARKERS = re.compile(rf"""([.!?。]["'”’)*]{{0,3}})({_CITED})""")
_LINK_TARGET = re.compile(r"\]\([^\s()]{1,500}\)")  # sentencex would take the stop after it too
_MAYBE_STOP = re.compile(r"[^\w ,'’-].")
_WORD = re.compile(r"[^\W_]")
_CLOSERS = re.compile(r"""(?:[.!?…"'”’»“«›)\]」』）*_]| (?:''|[”’»)\]])(?!\w)){0,20}""")
_LIST_NUMBER = re.compile(r"\s*\d{1,2} ?\.\s*")
_GLUED = re.compile(r"""(?<=[^A-Z\s][.!?"”’')])["'“‘(]?(?:[A-ZÀ-Þ][a-zß-ÿ'’]|[AI] )""")
_GLUED_ACRONYM = re.compile(r"(?<=[A-Z]{2}[.!?])[A-Z][a-z]")
_CODE = re.compile(r"[^\s.,;:!?]{0,40}(?:[(/@=_]|\.[a-z])")  # Console.Write(), Ann.Roe@b.org
_CONTINUES = re.compile(
    r"\s{0,4}[,;:]|(?<=[」』])(?:と|って)"
    r"|(?<=[ap]\.m\.)\s(?:[A-Z][a-z]{2,5}day|[ECMP][SD]?T|GMT|BST|UTC|Eastern|Pacific)\b"
)
_SPEECH_TAG = re.compile(
    r"\s(?:\w{1,20} ){0,3}(?:said|says|ask(?:ed|s)|wrote|shout(?:ed|s)|replied)\b"
)
_LOWERCASE_WORD = re.compile(r"\s{0,4}[a-zß-ÿ]+\b")
_ASIDE = re.compile(r"\([^()]{1,200}\)")
_PAUSE = re.compile(r".*[;:,，；、]\s*|.*\s", re.DOTALL)


def sentence_spans(text: str, language: str, *, cased: bool) -> Iterator[Span]:
    """Yield the sentences of `text`, trimmed. `cased`: its author used capitals."""
    cuts = [0, *_ends(text, language, cased), len(text)]
    for start, end in pairwise(cuts):
        if end < len(text) and _LIST_NUMBER.fullmatch(text, start, end):
            continue  # the marker of a list that was run into one line
        while end - start > LONGEST_SENTENCE:
            pause = _PAUSE.match(text, start + LONGEST_SENTENCE // 4, start + LONGEST_SENTENCE // 2)
            cut = pause.end() if pause else start + LONGEST_SENTENCE // 2
            yield from worded(text, start, cut)
            start = cut
        yield from worded(text, start, end)


def worded(text: str, start: int, end: int) -> Iterator[Span]:
    """Yield the span without the space around it, if it holds a letter or a digit."""
    if _WORD.search(text, start, end):
        piece = text[start:end]
        yield end - len(piece.lstrip()), start + len(piece.rstrip())


def _ends(text: str, language: str, cased: bool) -> Iterator[int]:
    """Yield each sentence's end. Stray punctuation or an emoji stays with the one before it."""
    if not _MAYBE_STOP.search(text):
        return
    asides = {
        offset
        for aside in _ASIDE.finditer(text)
        for offset in range(aside.start() + 1, aside.end() - 1)
    }
    ends = (end for end in _candidates(text, language, cased) if end not in asides)
    begun = False
    for start, end in pairwise([0, *ends, len(text)]):
        if _WORD.search(text, start, end):
            if begun:
                yield start
            begun = True


def _candidates(text: str, language: str, cased: bool) -> Iterator[int]:
    counted = quotes = start = end = 0
    for found in sentencex.get_sentence_boundaries(language, _stand_in(text, cased))[:-1]:
        stop = found["start_index"] + len(found["text"].rstrip())
        if stop <= end:
            continue
        stop += text[stop - 1] == " "  # a loose full stop was moved one place to the left
        quotes += text.count('"', counted, stop)
        counted = stop
        end = _past_closers(text, stop, in_quotes=quotes % 2 == 1)
        if cited := _MARKERS.match(text, end):
            end = cited.end()
        if _is_end(text, stop, end, cased) and not (
            cased and end == stop and is_abbreviation(text, start, stop)
        ):
            yield (start := end)


def _past_closers(text: str, stop: int, *, in_quotes: bool) -> int:
    closers = _CLOSERS.match(text, stop)
    end = closers.end() if closers else stop
    # With space on both sides or on neither, only the count says whether a straight quote closes.
    if in_quotes and text.startswith(' " ', end):
        return end + 2
    last = text[end - 1]
    opens_next = last == "“" or (last == '"' and not in_quotes)
    return end - 1 if opens_next and end > stop and text[end : end + 1].isalnum() else end


def _stand_in(text: str, cased: bool) -> str:
    text = _STOP_AND_MARKERS.sub(lambda found: found[1] + " " * len(found[2]), text)
    text = _LINK_TARGET.sub(lambda found: "]".ljust(len(found[0]), "x"), text)
    text = _BLANKED.sub(" ", _APOSTROPHE.sub("x", text))
    text = _LOOSE_STOP.sub(". ", text)
    text = _PLAIN_WORD.sub(lambda found: ".".rjust(len(found[0]), "x"), text)
    return text if cased else _OPENER.sub(lambda found: found[0].title(), text)


def _is_end(text: str, stop: int, end: int, cased: bool) -> bool:
    """Return whether a sentence ends here.

    `stop` is just past the punctuation, and `end` past any closing quotes and markers as well.
    """
    if _CONTINUES.match(text, end):
        return False
    following = text[end : end + 1]
    if text[stop - 1] in ".!?" and following < "\u0250" and following.strip():  # a missing space
        glued = _GLUED.match(text, end) or _GLUED_ACRONYM.match(text, end)
        return bool(glued) and not _CODE.match(text, end)
    if cased:  # "Why?" she asked.
        return end == stop or not _LOWERCASE_WORD.match(text, end)
    return end == stop or text[stop - 1] == "." or not _SPEECH_TAG.match(text, end)
