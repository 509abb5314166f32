"""Captions and speaker turns into text, with a mark for each time and speaker."""

import html
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from io import StringIO
from math import isfinite
from pathlib import Path
from typing import Any, NamedTuple

from sumtrace.errors import InputError
from sumtrace.files.cells import as_label
from sumtrace.files.decoding import format_of
from sumtrace.sentences.speakers import seconds, turns
from sumtrace.types.text import Mark

Marked = tuple[str, tuple[Mark, ...]]

_LISTS = ("turns", "segments", "utterances", "messages", "transcript", "meeting_transcripts")
_TEXTS = ("text", "content", "utterance", "transcript")
_SPEAKERS = ("speaker", "speaker_name", "name", "role")
_TIMES = ("start", "start_time", "time", "timestamp")
_STOP = re.compile(r"[.!?。！？]")


class _Cue(NamedTuple):
    text: str
    speaker: str | None
    time: float | None


def is_turns(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], Mapping)


def spoken_turns(value: Any, where: str) -> Marked:
    """`value` is a list of {"speaker", "text", "start"}, or an object that holds one."""
    if isinstance(value, Mapping):
        value = next((value[key] for key in _LISTS if is_turns(value.get(key))), None)
    cues = []
    for number, turn in enumerate(value if is_turns(value) else [None], 1):
        fields = {str(k).lower(): v for k, v in turn.items()} if isinstance(turn, Mapping) else {}
        text = _first(fields, _TEXTS)
        if text is None and not fields.keys().isdisjoint(_TEXTS):
            continue  # a silence
        if not isinstance(text, str):
            raise InputError(
                f"{where}, turn {number}: it has no 'text'. A transcript is a list of turns, such "
                'as [{"speaker": "Host", "text": "Welcome.", "start": 0.5}].'
            )
        speaker = as_label(_first(fields, _SPEAKERS))
        if speaker and speaker.isdigit():
            speaker = f"Speaker {speaker}"
        cues.append(_Cue(text, speaker, _time(_first(fields, _TIMES))))
    return _joined(cues, keep_turns=True)


def captions(text: str, path: Path) -> Marked:
    """`text` is WebVTT or SubRip, as `path` says."""
    import webvtt
    from webvtt.errors import MalformedCaptionError, MalformedFileError

    kind = format_of(path)[1:]
    text = "\n".join(line.strip() for line in StringIO(text.lstrip(), newline=None))
    try:
        found = webvtt.from_buffer(StringIO(text), format=kind).captions
    except (MalformedCaptionError, MalformedFileError, ValueError, IndexError) as error:
        raise InputError(f"{path}: it is not valid {kind.upper()} ({error}).") from error
    # The library passes over a cue that it cannot read.
    if (timed := len(re.findall(r"-->.*\n.", text))) > len(found):
        raise InputError(
            f"{path}: {timed - len(found)} of its {timed} cues cannot be read. Each needs a blank "
            "line above it, and times such as 00:01:02.500 --> 00:01:04.000."
        )
    texts = [html.unescape(caption.text) for caption in found]
    cues = []
    speaker = None
    for caption, words, turn in zip(found, texts, turns(texts), strict=True):
        if turn and not caption.voice:
            speaker, words = turn.speaker, re.split("[:：]", words, maxsplit=1)[1]
        cues.append(_Cue(words, caption.voice or speaker, seconds(caption.start)))
    return _joined(cues, keep_turns=False)


def _joined(cues: Sequence[_Cue], *, keep_turns: bool) -> Marked:
    """A line for each turn. Captions break in mid-sentence, so one speaker's run on."""
    punctuated = any(_STOP.search(cue.text) for cue in cues)
    pieces: list[str] = []
    marks: list[Mark] = []
    length = 0
    for cue in cues:
        words = " ".join(cue.text.split())
        if not words:
            continue
        same = bool(marks) and marks[-1].speaker == cue.speaker
        if same and punctuated and not (keep_turns and cue.speaker):
            gap = " "
        else:
            gap = "\n\n" if marks else ""
            words = f"{cue.speaker}: {words}" if cue.speaker else words
        marks.append(Mark(length + len(gap), time=cue.time, speaker=cue.speaker))
        pieces += gap, words
        length += len(gap) + len(words)
    return "".join(pieces), tuple(marks)


def _first(fields: Mapping[str, Any], names: Iterable[str]) -> Any:
    return next((fields[name] for name in names if fields.get(name) is not None), None)


def _time(value: Any) -> float | None:
    """Seconds, or None for a date or anything else that is no place in a recording."""
    with suppress(ValueError, OverflowError):
        if isfinite(time := seconds(str(value))):
            return time
    return None
