"""Which sentences can stand in an extract: not titles, headings or bare greetings."""

import re

from sumtrace.text.words import count_words, located_words
from sumtrace.types.text import Sentence, Source

_LONGEST_TITLE = 20  # words
_LONGEST_GREETING = 160  # characters
_FINISHED = re.compile(r"[.!?…。！？;][\s\"'”’»)\]*_]*(?:\[[^\]]{1,9}\])*$")
_BULLET = re.compile(r"[-*+•·–]\s{1,4}$")
_OPENING_WORDS = re.compile(
    r"\b(?:hi+|hello|hey+|hiya|greetings|dear|welcome|thanks?|thx|bye|goodbye|cheers|regards"
    r"|sincerely|good (?:morning|afternoon|evening|night|day)|morning|how are you|see you"
    r"|take care|(?:nice|good|great|pleased|glad) to (?:meet|see|hear)|have a \w+ (?:day|week))",
    re.IGNORECASE,
)
_PLEASANTRIES = re.compile(
    r"afternoon|appreciate|assist|best|bye|call(?:ing)?|care|cheers|coming|day|dear|evening"
    r"|every(?:one|body)|fine|folks|glad|good|goodbye|great|greetings|guys|hear|hello|help|hey+|hi+"
    r"|hiya|hope|join(?:ing)?|kind|later|listening|lot|lovely|making|meet(?:ing)?|morning|name|nice"
    r"|night|pleased|regards|see|sincerely|soon|speaking|support|take|taking|talk|team|thanks?|thx"
    r"|time|today|warm|week(?:end)?|welcome|wonderful|back|customer|service|contacting|waiting"
)


def ineligible(source: Source) -> set[int]:
    """Find the titles, headings and bare greetings. Where a sentence stands plays no part."""
    sentences = source.sentences
    finished = [bool(_FINISHED.search(sentence.text[-40:])) for sentence in sentences]
    # A missing full stop marks a title only where most of the text has its stops, or a speaker.
    regular = [s for s, ends in zip(sentences, finished, strict=True) if ends or s.speaker]
    punctuated = 2 * sum(len(s.text) for s in regular) > sum(len(s.text) for s in sentences)
    return {
        index
        for index, sentence in enumerate(sentences)
        if _is_greeting(sentence) or _is_title(sentence, source, punctuated and not finished[index])
    }


def _is_title(sentence: Sentence, source: Source, lacks_its_stop: bool) -> bool:
    text = " ".join(sentence.text.split()).strip("#*_: ")
    if text == sentence.section or sentence.text.startswith("# "):
        return True
    if sentence.speaker or count_words(text) > _LONGEST_TITLE:
        return False
    if _BULLET.search(source.text, max(sentence.start - 5, 0), sentence.start):
        return False
    long_words = [word for word in text.split() if len(word) > 3]
    title_case = len(long_words) > 2 and all(word[0].isupper() for word in long_words)
    return lacks_its_stop or (title_case and text.endswith(("?", "!")))


def _is_greeting(sentence: Sentence) -> bool:
    """Say whether a sentence greets, thanks or assents, and has no other words but names."""
    text = sentence.text
    if len(text) > _LONGEST_GREETING:
        return False
    if sentence.speaker and sentence.speaker in text.partition(": ")[0]:
        text = text.partition(": ")[2] or text
    words = located_words(text)
    if not _OPENING_WORDS.search(text):
        return not words
    return all(text[word.start].isupper() or _PLEASANTRIES.fullmatch(word.text) for word in words)
