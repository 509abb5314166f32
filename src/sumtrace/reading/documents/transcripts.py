"""Speaker turns and speech-to-text results into text, with a mark for each time and speaker."""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from statistics import median
from typing import Any, NamedTuple

import regex

from sumtrace.errors import InputError
from sumtrace.reading.documents.marks import Marked
from sumtrace.reading.documents.turn_layouts import (
    LAYOUTS,
    TurnLayout,
    divided,
    find_turn_layout,
    turn_lists,
)
from sumtrace.reading.logs.chats import SYSTEM_PROMPT_NOTE, SYSTEM_ROLES, content_text
from sumtrace.reading.notes import Notes, listed
from sumtrace.reading.tables.cells import as_label, refuse_deep
from sumtrace.reading.tables.paths import search
from sumtrace.text.splitting.speakers import seconds
from sumtrace.types.reading import TurnPaths
from sumtrace.types.text import Mark

_log = logging.getLogger(__name__)
_PROMPT = "\0"  # the speaker of a message with the role of a system prompt
_STOP = re.compile(r"[.!?。！？]")
_FINISHED = re.compile(r"""[.!?…。！？]["'”’)\]」]*$""")
_PUNCTUATION = re.compile(r"[.,;:!?。、，！？]+")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\u3001-\u303f\u30fc\uff01-\uff1f]")
_PAUSE = 1.5  # seconds from one word's start to the next, at which speech is cut
_SLOWEST = 5  # seconds for each letter; where turns seem slower, their times are in milliseconds
_LONGEST_RECORDING = 1e8  # seconds; a greater time is a date
_LONGEST_SKIP = 100  # characters of a result's text between two of its timed words
_USUAL = TurnLayout("")
_EXPECTED = (
    'A transcript is a list of turns, such as [{"speaker": "Host", "text": "Welcome.", "start": '
    f"0.5}}], or the JSON of {', '.join(LAYOUTS)}. For any other, give its paths with --turns, "
    "--turn-text, --turn-speaker and --turn-time."
)


class Cue(NamedTuple):
    text: str
    speaker: str | None
    time: float | None
    opens: bool = False  # a turn, whether or not its speaker is known


def spoken_turns(value: Any, where: str, notes: Notes, paths: TurnPaths = TurnPaths()) -> Marked:
    """Read a list of {"speaker", "text", "start"}, or any JSON that a layout or `paths` fit."""
    refuse_deep(value, where)
    result = value if isinstance(value, Mapping) else {}
    whole = result["text"] if isinstance(result.get("text"), str) else None
    layout = find_turn_layout(value, paths, where)
    if layout is None:
        if whole is not None:  # with no times
            return whole, ()
        fields = f" (its fields are {listed(map(str, result), len(result))})" if result else ""
        raise InputError(f"{where}: it is JSON of no known layout{fields}. {_EXPECTED}")
    pairs = search(layout.names, value) or ()
    names = {str(as_label(key)): label for key, name in pairs if (label := as_label(name))}
    channels = [
        [cue._replace(speaker=name or cue.speaker) for cue in _cues(turns, layout, names, where)]
        for name, turns in turn_lists(value, layout).items()
    ]
    cues = _without_system_prompt([cue for each in channels for cue in each], where, notes)
    timed = sum(cue.time is not None for cue in cues)
    are_words = 2 * timed > len(cues) > 2 and all(len(cue.text.split()) <= 1 for cue in cues)
    if are_words and whole and (marks := _places_in(whole, cues)):
        return whole, marks
    if layout.channels:  # whole phrases are merged, since two people may speak at once
        phrases = (phrase for words in channels if words for phrase in _phrases(words))
        return joined(sorted(phrases, key=lambda cue: cue.time or 0), keep_turns=False)
    if are_words:
        return joined(list(_phrases(cues)), keep_turns=False)
    return joined(cues, keep_turns=True)


def joined(cues: Sequence[Cue], *, keep_turns: bool) -> Marked:
    """Return a line for each turn. A speaker's cues run on, or with `keep_turns`, those that
    a recognizer has cut in mid-sentence do.
    """
    punctuated = any(_STOP.search(cue.text) for cue in cues)
    pieces: list[str] = []
    marks: list[Mark] = []
    length = 0
    for cue in cues:
        words = " ".join(cue.text.split())
        if not words:
            continue
        same = bool(marks) and marks[-1].speaker == cue.speaker and not cue.opens
        is_cut = same and cue.time is not None and not _FINISHED.search(pieces[-1][-6:])
        if same and punctuated and (is_cut or not (keep_turns and cue.speaker)):
            gap = _space(pieces[-1], words)
        else:
            gap = "\n\n" if marks else ""
            words = f"{cue.speaker}: {words}" if cue.speaker else words
        marks.append(Mark(length + len(gap), time=cue.time, speaker=cue.speaker))
        pieces += gap, words
        length += len(gap) + len(words)
    return "".join(pieces), tuple(marks)


def _space(before: str, after: str) -> str:
    """Return what stands between two words: in Chinese and Japanese, nothing."""
    return "" if _UNSPACED.match(before[-1:]) and _UNSPACED.match(after[:1]) else " "


def _cues(
    turns: Sequence[Any], layout: TurnLayout, names: Mapping[str, str], where: str
) -> Iterator[Cue]:
    fields = [
        {str(key).lower(): part for key, part in turn.items()} | dict(turn)
        if isinstance(turn, Mapping)
        else {}
        for turn in turns
    ]
    places = [search(layout.order, turn) for turn in fields]
    if layout.order and {type(place) for place in places} in ({str}, {int}, {float}, {int, float}):
        fields = [turn for _, turn in sorted(zip(places, fields, strict=True), key=lambda p: p[0])]
    time_path, per_second = divided(layout.time)
    if layout.time == _USUAL.time:
        if any("start_ms" in turn for turn in fields):
            time_path, per_second = "start_ms", 1000
        elif _are_too_slow(fields):
            per_second = 1000
    for number, turn in enumerate(fields, 1):
        text = search(layout.text, turn)
        if text is None and not turn.keys().isdisjoint(re.findall(r"\w+", layout.text)):
            continue  # a silence
        if text is None and layout.text != _USUAL.text:
            _log.warning("%s, turn %d: it has no text, and is left out.", where, number)
            continue
        if not isinstance(text, str | list):
            raise InputError(f"{where}, turn {number}: it has no 'text'. {_EXPECTED}")
        said = layout.plain(content_text(text), names) if layout.plain else content_text(text)
        speaker = search(layout.speaker, turn)
        speaker = as_label(search(_USUAL.speaker, speaker) or speaker)
        speaker = names.get(speaker or "", speaker)
        if str(turn.get("role")).strip().lower() in SYSTEM_ROLES:
            speaker = _PROMPT
        elif speaker and speaker.isdigit():
            speaker = f"Speaker {speaker}"
        yield Cue(said, speaker, _seconds(search(time_path, turn), per_second))


def _without_system_prompt(cues: list[Cue], where: str, notes: Notes) -> list[Cue]:
    spoken = [cue for cue in cues if cue.speaker != _PROMPT]
    # Where a speaker named "system" speaks again, it is a party to the dialogue.
    by_system = [str(cue.speaker).lower() == "system" for cue in spoken]
    if len(spoken) > 1 and by_system[0] and not any(by_system[1:]):
        spoken = spoken[1:]
    if len(spoken) < len(cues):
        notes.once(where, SYSTEM_PROMPT_NOTE)
    return spoken


def _are_too_slow(turns: Sequence[Mapping[str, Any]]) -> bool:
    """Return whether nobody could speak so slowly, if these turns' times were seconds."""
    paces = [
        (turn["end"] - turn["start"]) / len(turn["text"])
        for turn in turns
        if type(turn.get("start")) is type(turn.get("end")) is int
        and max(abs(turn["start"]), abs(turn["end"])) < _LONGEST_RECORDING
        and isinstance(turn.get("text"), str)
        and turn["text"]
    ]
    return bool(paces) and median(paces) > _SLOWEST


def _seconds(start: Any, per_second: int) -> float | None:
    """Return None for a date, or anything else that is no place in a recording."""
    with suppress(ValueError, OverflowError, IndexError):
        clock = str(start[0] if isinstance(start, list | tuple) else start)
        time = seconds(clock.removesuffix("s")) / per_second
        return time if abs(time) < _LONGEST_RECORDING else None
    return None


def _places_in(whole: str, words: Sequence[Cue]) -> tuple[Mark, ...]:
    """Return each word's time at its place in a result's own text, which has the punctuation."""
    if not _STOP.search(whole) or any(word.speaker for word in words):
        return ()
    marks, done = [], 0
    for word in words:
        said = word.text.strip()
        place = whole.find(said, done, done + _LONGEST_SKIP + len(said))
        if place < 0:
            return ()
        marks.append(Mark(min(place, done + bool(done)), time=word.time))  # before any quote
        done = place + len(said)
    return tuple(marks)


def _phrases(words: Sequence[Cue]) -> Iterator[Cue]:
    """Yield single words as phrases, which end at a stop, a pause or a change of speaker."""
    first, said, last = words[0], words[0].text.strip(), words[0].time
    for word in words[1:]:
        text = word.text.strip()
        if not text or _PUNCTUATION.fullmatch(text):
            said += text
            continue
        paused = word.time is not None and last is not None and word.time - last > _PAUSE
        if paused or word.speaker != first.speaker or _STOP.match(said[-1:]):
            yield first._replace(text=said)
            first, said = word, text
        else:
            said += _space(said, text) + text
        last = word.time
    yield first._replace(text=said)
