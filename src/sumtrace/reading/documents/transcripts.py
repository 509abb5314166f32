"""Speaker turns and speech-to-text results into text, with a mark for each time and speaker."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from math import isfinite
from typing import Any, NamedTuple

from sumtrace.errors import InputError
from sumtrace.reading.documents.marks import Marked
from sumtrace.reading.logs.chats import SYSTEM_PROMPT_NOTE, SYSTEM_ROLES, content_text
from sumtrace.reading.notes import Notes, listed
from sumtrace.reading.tables.cells import as_label
from sumtrace.reading.tables.paths import search
from sumtrace.text.splitting.speakers import seconds
from sumtrace.types.text import Mark

# Where each tool keeps its turns, as JMESPath. The first that finds any is used.
_LAYOUTS = (
    # AssemblyAI, whose times are in milliseconds
    "(audio_duration || audio_url || acoustic_model) && (utterances || words)[]"
    ".{speaker: speaker, text: text, start_ms: start}",
    # Deepgram
    "results.utterances",
    "results.channels[].alternatives[0].words[]"
    ".{speaker: speaker, text: punctuated_word || word, start: start}",
    "results.channels[].alternatives[0].{text: transcript}",
    # AWS Transcribe
    "results.audio_segments",
    "results.items[].{speaker: speaker_label || channel_label, text: alternatives[0].content,"
    " start: start_time}",
    "results.transcripts",
    # whisper.cpp
    "transcription[?offsets].{speaker: speaker, text: text, start_ms: offsets.from}",
    # The transformers pipeline, Whisper, and turns under a plain name
    *("chunks", "turns", "segments", "utterances", "messages", "transcript", "transcription"),
    *("meeting_transcripts", "sentences", "words"),
)
_TEXTS = ("text", "content", "utterance", "transcript", "word", "message")
_SPEAKERS = (
    *("speaker", "speaker_name", "speakername", "speaker_label", "speaker_id", "speakerid"),
    *("name", "role", "author", "sender", "from", "participant", "user"),
)
_TIMES = ("start_ms", "start", "start_time", "starttime", "time", "timestamp")
_STOP = re.compile(r"[.!?。！？]")
_PUNCTUATION = re.compile(r"[.,;:!?。、！？]+")
_PAUSE = 1.5  # seconds from one word's start to the next, at which speech is cut
_EXPECTED = (
    'A transcript is a list of turns, such as [{"speaker": "Host", "text": "Welcome.", "start": '
    "0.5}], or the JSON of AssemblyAI, AWS Transcribe, Deepgram, Whisper, whisper.cpp or the "
    "transformers pipeline."
)


class Cue(NamedTuple):
    text: str
    speaker: str | None
    time: float | None


def find_turns(value: Any) -> list[Any] | None:
    """Return the turns that `value` is or holds, or None if it is no transcript."""
    found = (search(path, value) for path in _LAYOUTS) if isinstance(value, Mapping) else [value]
    lists = (each for each in found if isinstance(each, list) and each)
    return next((each for each in lists if isinstance(each[0], Mapping)), None)


def spoken_turns(value: Any, where: str, notes: Notes) -> Marked:
    """Read a list of {"speaker", "text", "start"}, or a speech-to-text result."""
    result = value if isinstance(value, Mapping) else {}
    turns = find_turns(value)
    if turns is None:
        if isinstance(result.get("text"), str):  # with no times
            return result["text"], ()
        fields = f" (its fields are {listed(map(str, result), len(result))})" if result else ""
        raise InputError(f"{where}: it is JSON of no known layout{fields}. {_EXPECTED}")
    cues = _with_listed_speakers(list(_cues(turns, where, notes)), result)
    # Where "system" speaks again, it is a party to the dialogue.
    by_system = [str(cue.speaker).lower() == "system" for cue in cues]
    if len(cues) > 1 and by_system[0] and not any(by_system[1:]):
        notes.once(where, SYSTEM_PROMPT_NOTE)
        cues = cues[1:]
    timed = sum(cue.time is not None for cue in cues)
    if 2 * timed > len(cues) > 2 and all(len(cue.text.split()) <= 1 for cue in cues):
        return joined(list(_phrases(cues)), keep_turns=False)
    return joined(cues, keep_turns=True)


def joined(cues: Sequence[Cue], *, keep_turns: bool) -> Marked:
    """Return a line for each turn. Captions break in mid-sentence, so one speaker's run on."""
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


def _cues(turns: Sequence[Any], where: str, notes: Notes) -> Iterator[Cue]:
    for number, turn in enumerate(turns, 1):
        fields = {str(k).lower(): v for k, v in turn.items()} if isinstance(turn, Mapping) else {}
        if str(fields.get("role")).strip().lower() in SYSTEM_ROLES:
            notes.once(where, SYSTEM_PROMPT_NOTE)
            continue
        text = _first(fields, _TEXTS)
        if text is None and not fields.keys().isdisjoint(_TEXTS):
            continue  # a silence
        if not isinstance(text, str | list):
            raise InputError(f"{where}, turn {number}: it has no 'text'. {_EXPECTED}")
        speaker = _first(fields, _SPEAKERS)
        speaker = as_label(_first(speaker, _SPEAKERS) if isinstance(speaker, Mapping) else speaker)
        if speaker and speaker.isdigit():
            speaker = f"Speaker {speaker}"
        yield Cue(content_text(text), speaker, _start(fields))


def _start(fields: Mapping[str, Any]) -> float | None:
    """Return seconds, or None for a date or anything else that is no place in a recording."""
    start = _first(fields, _TIMES)
    # AssemblyAI's utterances, saved without the rest, have a confidence and whole numbers.
    bare = {"confidence", "text"} <= fields.keys() and type(start) is type(fields.get("end")) is int
    in_milliseconds = "start_ms" in fields or (bare and fields["end"] - start >= 100)
    with suppress(ValueError, OverflowError, IndexError):
        time = seconds(str(start[0] if isinstance(start, list | tuple) else start))
        if isfinite(time):
            return time / 1000 if in_milliseconds else time
    return None


def _with_listed_speakers(cues: list[Cue], result: Mapping[str, Any]) -> list[Cue]:
    """Return the cues with the speakers or channels that a result lists apart from its words."""
    if any(cue.speaker for cue in cues) and not search("results.channels[1]", result):
        return cues
    labels = search("results.speaker_labels.segments[].items[].[start_time, speaker_label]", result)
    if labels:  # older AWS Transcribe
        speakers = {_start({"start": start}): as_label(speaker) for start, speaker in labels}
        return [cue._replace(speaker=speakers.get(cue.time)) for cue in cues]
    # Deepgram gives the whole of one channel, and then the next.
    channels = search("results.utterances[].channel", result)
    if not channels:
        counts = search("results.channels[].length(alternatives[0].words || `[]`)", result) or []
        channels = [number for number, count in enumerate(counts) for _ in range(count)]
    if len(channels) != len(cues) or len(set(map(str, channels))) < 2:
        return cues
    named = (cue._replace(speaker=f"Channel {n}") for cue, n in zip(cues, channels, strict=True))
    return sorted(named, key=lambda cue: cue.time or 0)


def _phrases(words: Sequence[Cue]) -> Iterator[Cue]:
    """Yield single words as phrases, which end at a stop, a pause or a change of speaker."""
    first, said, last = words[0], [words[0].text], words[0].time
    for word in words[1:]:
        if _PUNCTUATION.fullmatch(word.text):
            said[-1] += word.text
            continue
        paused = word.time is not None and last is not None and word.time - last > _PAUSE
        if paused or word.speaker != first.speaker or _STOP.match(said[-1][-1:]):
            yield first._replace(text=" ".join(said))
            first, said = word, []
        said.append(word.text)
        last = word.time
    yield first._replace(text=" ".join(said))


def _first(fields: Mapping[str, Any], names: Iterable[str]) -> Any:
    return next((fields[name] for name in names if fields.get(name) is not None), None)
