"""Who says what in a conversation: the names that speakers give, and turns in the third person."""

import re
from collections.abc import Sequence

from sumtrace.text.function_words import ENGLISH_HESITATIONS, FUNCTION_WORDS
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
    r"\b(?:(are|do|have) (?=you\b))?"
    r"((?<!\btype )(?<!\bphase )(?<!\bstage )I|me|my|our|myself|you|your)\b"
    r"(?: ?['’](ll|m|re|ve|d)\b| (am|are|have|do)\b)?",
    re.IGNORECASE,
)
_TOPIC = re.compile(r"([A-Za-z]+(?: [A-Za-z]+)?)(?<!ed): (?=\S+ \S+ \S)")  # as "Cause:"
_QUESTIONS = re.compile(r"(?:^|(?<=[.!] ))(?:(?![.!] ).){1,400}\?$")  # those that end a turn
_NO = re.compile(
    r"\W*(?:(?:u[hm]+|oh|well)\W+){0,3}(?:no(?![ -]\w)|nope|nah|never|not yet)\b", re.IGNORECASE
)
_ASIDES = re.compile(
    rf"(?i)(?:^|(?<=[,.?] ))(?:(?:you know|I mean|{'|'.join(sorted(ENGLISH_HESITATIONS))}) ?, )+"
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
    if speaker and text.startswith(f"[{speaker}] "):
        return text[len(speaker) + 3 :].strip()
    label = speaker and _LABEL.match(text)
    return text[label.end() :].strip() if speaker and label and speaker in label[0] else text


def question_of(sentence: Sentence) -> str:
    """Return the questions that end a sentence or a turn, if any do."""
    found = sentence.text.endswith("?") and _QUESTIONS.search(said(sentence.text, sentence.speaker))
    return found[0] if found else ""


def answer_to(at: int, sentences: Sequence[Sentence]) -> int | None:
    """Return the sentence without which this one may mislead: an answer, or a "no"."""
    if at + 1 == len(sentences):
        return None
    own, after = sentences[at : at + 2]
    if own.speaker and own.speaker == after.speaker:
        return None
    return at + 1 if (own.speaker and says_no(after)) or question_of(own) else None


def says_no(sentence: Sentence) -> bool:
    return bool(_NO.match(said(sentence.text, sentence.speaker)))


def with_answer(at: int, sentences: Sequence[Sentence]) -> str:
    """Return what to quote for a sentence: its speaker too, and a question's answer."""
    return " ".join(
        f"{each.speaker}: {each.text}"
        if each.speaker and each.speaker not in each.text.partition(":")[0]
        else each.text
        for each in sentences[at : (answer_to(at, sentences) or at) + 1]
    )


def _in_third_person(text: str, speaker: str, listener: str | None) -> str:
    """Turn "I'll call you" into "Ann will call Bo". With no `listener`, "you" stays."""

    def named(found: re.Match[str]) -> str:
        pronoun, verb = found[2].lower(), (found[3] or found[4] or "").lower()
        who = listener if pronoun.startswith("you") else speaker
        if who is None:
            return found[0]
        owner = "'s" if pronoun in ("my", "our", "your") else ""
        asks = found[1] and _VERBS.get(found[1].lower(), "is")
        return f"{asks or ''} {who}{owner} {verb and _VERBS.get(verb, 'is')}".strip()

    return _PRONOUN.sub(named, text)


class Voices:
    """One source's speakers, by which a statement and a turn can be put in the same terms."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self._speakers = list(dict.fromkeys(each.speaker for each in sentences if each.speaker))
        self._any_label = "|".join(map(re.escape, self._speakers))
        self._labels = {
            word: speaker
            for speaker, name in introduced_names(sentences).items()
            for word in name.split()
            if len(word.rstrip(".")) > 2
        }
        name = "|".join(map(re.escape, self._labels))
        self._name = name and re.compile(rf"\b({name})(?: (?:{name}))*\b")

    def by_label(self, text: str) -> str:
        """Call each speaker by their label, and read "Next: Bo to call" as "Bo will call"."""
        text = self._without_names(text)
        task, bracket, owner = text.rstrip(".").removesuffix(")").rpartition(" (")
        text = f"{owner}: {task}" if bracket and owner in self._speakers else text
        opening, colon, rest = text.partition(":")
        quoted = [each for each in self._speakers if each.casefold() == opening.strip().casefold()]
        if colon and quoted:  # a turn that a summary copies, or a line of notes on one speaker
            spoken = self.told(Sentence(text=rest.strip(), start=0, end=0, speaker=quoted[0]))
            return spoken if quoted[0] in spoken else text
        if label := _TOPIC.match(text):
            text = text[label.end() :]
        who, to, rest = text.partition(" to ")
        is_action = to and any(who.casefold() in each.casefold().split() for each in self._speakers)
        return f"{who} will {rest}" if is_action else text

    def _without_names(self, text: str) -> str:
        return self._name.sub(lambda found: self._labels[found[1]], text) if self._name else text

    def _words_of(self, turn: Sentence) -> str:
        """Leave out "you know," too, which says nothing of the listener."""
        return self._without_names(_ASIDES.sub("", said(turn.text, turn.speaker)))

    def swaps_promise(self, claim: str, premise: str) -> bool:
        """Tell whether `claim` has one speaker do what `premise` has only another do."""
        if not self._speakers:
            return False
        promise = re.compile(rf"(?i)\b({self._any_label})(?: will|:) (?:(?:also|just|then) )?(\w+)")
        ours, theirs = (
            {(who.casefold(), verb.casefold()) for who, verb in promise.findall(text)}
            for text in (claim, premise)
        )
        promised = {verb for _, verb in theirs} - FUNCTION_WORDS
        return any(verb in promised for _, verb in ours - theirs)

    def worded_like(self, claim: str, premise: str) -> str:
        """Write "the agent" for the label "Agent", if `claim` does, which reads better."""
        if not any(f"the {each.casefold()}" in claim.casefold() for each in self._speakers):
            return premise
        return re.sub(
            rf"(?<![Tt]he )\b(?:{self._any_label})\b",
            lambda found: f"the {found[0].lower()}",
            premise,
        )

    def told(self, sentence: Sentence) -> str:
        """Return a turn in the third person, so that "I'll send it" is its speaker's promise."""
        if not (speaker := sentence.speaker):
            return sentence.text
        others = [each for each in self._speakers if each != speaker]
        text = self._words_of(sentence)
        listener, asked = others[0] if len(others) == 1 else None, _QUESTIONS.search(text)
        if not asked:
            return _in_third_person(text, speaker, listener)
        # Put in the third person alone, a question would read as a statement.
        parts = (text[: asked.start()], asked[0])
        stated, question = (_in_third_person(each, speaker, listener) for each in parts)
        return f'{stated}{speaker} asked: "{question}"'

    def quoted(self, sentence: Sentence) -> str:
        """Return a turn as reported speech."""
        if not (speaker := sentence.speaker):
            return sentence.text
        text = self._words_of(sentence)
        verb = "asked" if _QUESTIONS.match(text) else "said"
        return f'{speaker} {verb}: "{text}"'
