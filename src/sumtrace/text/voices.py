"""Who says what in a conversation: the names that speakers give, and turns in the third person."""

import re
from collections.abc import Sequence

from sumtrace.text.function_words import FUNCTION_WORDS
from sumtrace.text.quantities import quantities
from sumtrace.types.text import Sentence

_NAME = r"(?:(?:Dr|Mrs?|Ms)\.? )?[A-Z][^\W\d_]+(?:[ '’-][A-Z][^\W\d_]+){0,2}"
_INTRODUCTION = re.compile(
    rf"\b(?i:this is|name(?: is|['’]s)|I(?: am|['’]m)|it['’]s|call me|you(?:['’]re| are|['’]ve)"
    rf" (?:\w+ )?(?:to|with|reached|got)) ({_NAME})(?=[,.!?]|$| (?:here|speaking|calling|from|at|in"
    rf"|with|on|and)\b)|({_NAME}) (?:here|speaking|again)\b"
    r"|\b(?:Hi|Hello|[Mm]orning|[Aa]fternoon)[,.] ([A-Z]\w+ [A-Z]\w+)[,.]"
)
_LABEL = re.compile(r".{0,100}?(?<!\d)[:：]|.{0,100}?\d[:：](?!\d)")
_PRONOUN = re.compile(
    r"\b(I|me|my|myself|you|your)\b(?: ?['’](ll|m|re|ve|d)\b| (am|are|have|do)\b)?", re.IGNORECASE
)
_VERBS = {"ll": "will", "d": "would", "ve": "has", "have": "has", "do": "does"}


def introduced_names(sentences: Sequence[Sentence]) -> dict[str, str]:
    """Return the name that each speaker gives for themself, where their label is only a role."""
    labels = {each.speaker.casefold() for each in sentences if each.speaker}
    names: dict[str, set[str]] = {}
    for sentence in sentences if labels else ():
        for found in _INTRODUCTION.finditer(sentence.text) if sentence.speaker else ():
            name = found[found.lastindex or 0]
            known = any(name.casefold() in label for label in labels)
            if not (known or name.casefold() in FUNCTION_WORDS or quantities(name)):
                names.setdefault(sentence.speaker or "", set()).add(name)
    return {speaker: " ".join(sorted(own)) for speaker, own in names.items()}


def names_by_label(texts: Sequence[str], speakers: Sequence[str | None]) -> dict[str, str]:
    """Return `introduced_names` of the sentences that have these texts and speakers."""
    turns = [(text, speaker) for text, speaker in zip(texts, speakers, strict=True) if speaker]
    return introduced_names([Sentence(text=t, start=0, end=len(t), speaker=s) for t, s in turns])


def said(text: str, speaker: str | None) -> str:
    """Return `text` without the speaker's label that opens a turn."""
    label = speaker and _LABEL.match(text)
    return text[label.end() :].strip() if speaker and label and speaker in label[0] else text


def in_third_person(text: str, speaker: str, listener: str | None) -> str:
    """Turn "I'll call you" into "Ann will call Bo". With no `listener`, "you" stays."""

    def named(found: re.Match[str]) -> str:
        pronoun, verb = found[1].lower(), (found[2] or found[3] or "").lower()
        who = listener if pronoun.startswith("you") else speaker
        if who is None:
            return found[0]
        owner = "'s" if pronoun in ("my", "your") else ""
        return f"{who}{owner} {verb and _VERBS.get(verb, 'is')}".rstrip()

    return _PRONOUN.sub(named, text)
