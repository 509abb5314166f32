"""A stand-in for a chat model under two prompts, so that the manual's commands need no server.

It is no model. It copies the turns of a call that hold the most figures and names, and it is built
to have a position bias: in a long input, it overlooks the middle.
"""

import re

_READ_WHOLE = 10  # turns
_DETAIL = re.compile(r"\d+|(?<=[a-z,] )[A-Z][a-z]+")


def brief(transcript: str) -> str:
    """Answer the prompt "Summarize this call briefly"."""
    return _summarize(transcript, 3)


def thorough(transcript: str) -> str:
    """Answer the prompt "List every decision and figure in this call"."""
    return _summarize(transcript, 6)


def _summarize(transcript: str, sentences: int) -> str:
    turns = [line.partition(": ") for line in transcript.splitlines() if ": " in line]
    sentences = min(sentences, round(len(turns) / 3) or 1)
    if len(turns) > _READ_WHOLE:
        turns = turns[: len(turns) // 3] + turns[-len(turns) // 3 :]
    said = [text.replace("I'll", f"{speaker} will") for speaker, _, text in turns]
    best = sorted(said, key=lambda text: (len(_DETAIL.findall(text)), len(text)))[-sentences:]
    return "\n".join(f"- {text}" for text in said if text in best)
