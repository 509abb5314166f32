"""A script that stands in for a chat model under three prompts, so that the demo needs no server.

It is no model. It copies a call's problem and its facts into the third person, and two of its
prompts are built to have the faults that the demo finds. When `repaired/` shows it a draft and what
is wrong with it, it does exactly as it is told, which a real model may not.
"""

import json
import re

_TURN = re.compile(r"^(Agent|Caller): (.*)", re.MULTILINE)
_FACT = re.compile(r"\d|I'll|decided|agreed|approved|rejected|denied")
_QUOTE = re.compile(r'"(?:[^"\\]|\\.)*"')
_OTHER = {"Agent": "Caller", "Caller": "Agent"}
_SLIPS = (
    (r"approved", "denied"),
    (r"decided to", "decided not to"),
    (r"\$\d+", "$55"),
    (r"The caller will", "The agent will"),
)


def careful(text: str) -> str:
    """Answer the prompt "Note the problem, every figure, each decision and each action item"."""
    return _reply(text, _notes(text))


def short(text: str) -> str:
    """Answer the prompt "Say briefly what happened". It leaves out what anyone will do next."""
    return _reply(text, [note for note in _notes(text) if " will " not in note])


def hasty(text: str) -> str:
    """Answer the prompt "Jot down quick notes". In most calls, it gets one fact wrong."""
    notes = "\n".join(_notes(text))
    right, wrong = _SLIPS[len(notes) % len(_SLIPS)]
    return _reply(text, re.sub(right, wrong, notes, count=1).splitlines())


def _notes(text: str) -> list[str]:
    said = [
        (speaker, sentence)
        for speaker, turn in _TURN.findall(text)
        for sentence in re.split(r"(?<=[.?!]) ", turn)
    ]
    problem = max(said, key=lambda each: (each[0] == "Caller", len(each[1])), default=None)
    return [_reported(*each) for each in said if each == problem or _FACT.search(each[1])]


def _reported(speaker: str, sentence: str) -> str:
    me, you = f"the {speaker.lower()}", f"the {_OTHER[speaker].lower()}"
    forms = {"i'll": f"{me} will", "i": me, "my": f"{me}'s", "you": you, "your": f"{you}'s"}
    forms["we've"] = "the company has"
    told = re.sub(r"[\w']+", lambda word: forms.get(word[0].lower(), word[0]), sentence)
    return told[0].upper() + told[1:]


def _reply(text: str, notes: list[str]) -> str:
    """List the notes, after acting on any findings, each of which is a line with quotations."""
    for finding in re.findall(r"^- Th(?:is|e source) .*", text, re.MULTILINE):
        for quoted in map(json.loads, _QUOTE.findall(finding)):
            speaker, _, sentence = quoted.partition(": ")
            if speaker in _OTHER:
                notes = [*notes, _reported(speaker, sentence)]
            else:
                notes = [note for note in notes if note != quoted]
    return "\n".join(f"- {note}" for note in dict.fromkeys(notes))
