"""WebVTT and SubRip captions into text, with a mark for each time and speaker."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from io import StringIO
from itertools import pairwise
from pathlib import Path
from typing import Any

from sumtrace.errors import InputError
from sumtrace.reading.decoding import format_of
from sumtrace.reading.documents.marks import Marked
from sumtrace.reading.documents.transcripts import Cue, joined
from sumtrace.reading.notes import Notes
from sumtrace.text.splitting.speakers import opening_turn, seconds, turns

# Teams and YouTube put an empty line between a cue's times and its words.
_GAP_IN_CUE = re.compile(r"(-->.{0,300}\n)\n+(?=.)(?!.*-->|.*\n.*-->|NOTE\b)")
_STARTS_WITH_CUE = re.compile(r"(?:.*\n)?.*-->")
_VOICE = re.compile(r"<v(?:\.[^\s>]{0,100})? ([^>]{1,300})>")
# Only the formats' own markup: "<5 minutes" is speech. Ruby text repeats its word's sound.
_TAG = re.compile(
    r"<r[tp](?:\.[^\s<>]*)?>[^<]*|</?(?:[bcisuv]|em|strong|r[btp]|ruby)(?:\.[^\s<>]*)?>"
    r"|</?(?:font|lang|span)\b[^<>]*>|<[\d:]+[.,]\d+>|\{\\[^{}]*\}",
    re.IGNORECASE,
)
_LINE_BREAK = re.compile(r"<br ?/?>|\\N")
_NEW_SPEAKER = re.compile(r"(?<!\S)>{2,3}\s*")
_PHRASE = re.compile(r"[A-Za-z][a-z']*(?: [a-z']+)+")
_ANY_NAME = re.compile(r"((?:\([^()]{1,40}\)|:(?!\s)|[^:：\n]){1,100}+)(?::\s|：)")


def caption_text(text: str, path: Path, notes: Notes) -> Marked:
    """Read `text`, which is WebVTT or SubRip, as `path` says."""
    cues = [cue for caption in _parsed(text, path) for cue in _voices(caption)]
    fresh = list(_without_repeats(cues))
    repeats = [new.text for new, old in zip(fresh, cues, strict=True) if new.text != old.text]
    # People repeat themselves too, but not in every other cue, and not only in part.
    if any(repeats) and len(repeats) >= max(2, 0.4 * len(cues)):
        notes.once(str(path), "its captions roll, so each repeated line is read once")
        cues = [cue for cue in fresh if cue.text]
    return joined(list(_named(list(_by_turn(cues)))), keep_turns=False)


def _by_turn(cues: Sequence[Cue]) -> Iterator[Cue]:
    """Yield the cues cut at each ">>", with which broadcasters mark a change of speaker."""
    for cue in cues:
        for number, said in enumerate(_NEW_SPEAKER.split(cue.text)):
            if said.strip():
                yield cue._replace(text=said, opens=number > 0)


def _parsed(text: str, path: Path) -> list[Any]:
    import webvtt
    from webvtt.errors import MalformedCaptionError, MalformedFileError

    kind = format_of(path)[1:]
    text = "\n".join(line.strip() for line in StringIO(text.lstrip(), newline=None))
    text = _GAP_IN_CUE.sub(r"\1", text)
    if kind == "vtt" and not text.startswith("WEBVTT"):
        if not _STARTS_WITH_CUE.match(text):
            raise InputError(f"{path}: it is not valid VTT: its first line must be WEBVTT.")
        text = f"WEBVTT\n\n{text}"
    try:
        captions = webvtt.from_buffer(StringIO(text), format=kind).captions
    except (MalformedCaptionError, MalformedFileError, ValueError, IndexError) as error:
        raise InputError(f"{path}: it is not valid {kind.upper()} ({error}).") from error
    found = [caption for caption in captions if caption.raw_text]
    # The library passes over a cue that it cannot read.
    if (timed := len(re.findall(r"-->.{0,300}\n.", text))) > len(found):
        raise InputError(
            f"{path}: {timed - len(found)} of its {timed} cues cannot be read. Each needs a blank "
            "line above it, and times such as 00:01:02.500 --> 00:01:04.000."
        )
    return found


def _voices(caption: Any) -> Iterator[Cue]:
    """Yield a cue for each voice in a caption."""
    pieces = ["", *_VOICE.split(caption.raw_text)]
    for voice, words in zip(pieces[::2], pieces[1::2], strict=True):
        text = html.unescape(_TAG.sub("", _LINE_BREAK.sub("\n", words))).strip()
        lines = [line.removeprefix("- ") for line in text.splitlines()]
        # Subtitles give two speakers a line each.
        exchange = not voice and len(lines) > 1 and all(map(opening_turn, lines))
        for said in lines if exchange else filter(None, [text]):
            yield Cue(said, html.unescape(voice).strip() or None, seconds(caption.start))


def _without_repeats(cues: Sequence[Cue]) -> Iterator[Cue]:
    """Yield each cue without the lines that it carries over from the one before."""
    yield from cues[:1]
    for before, cue in pairwise(cues):
        lines, text = before.text.splitlines()[-9:], " ".join(cue.text.split())
        endings = (" ".join(" ".join(lines[first:]).split()) for first in range(len(lines)))
        carried = next((ending for ending in endings if f"{text} ".startswith(f"{ending} ")), "")
        yield cue._replace(text=text[len(carried) :].strip()) if carried else cue


def _named(cues: Sequence[Cue]) -> Iterator[Cue]:
    """Yield the cues with a speaker: their voice, the name that opens them, or the last such."""
    prefixes = [_ANY_NAME.match(cue.text) for cue in cues]
    counts = Counter(prefix[1] for prefix in prefixes if prefix)
    # Zoom names the speaker of every cue, and a display name can be anything.
    all_named = counts.total() >= max(2, 0.6 * len(cues))
    speaker = None
    for cue, prefix, turn in zip(cues, prefixes, turns([cue.text for cue in cues]), strict=True):
        if cue.speaker:
            yield cue
            continue
        words, speaker = cue.text, None if cue.opens else speaker
        # A cue that goes on with "One thing: ..." names nobody.
        is_phrase = prefix and counts[prefix[1]] == 1 and _PHRASE.fullmatch(prefix[1])
        if turn and not is_phrase and (opening := opening_turn(words)):
            speaker, words = turn.speaker, words[opening[1] :]
        elif all_named and prefix and (counts[prefix[1]] > 1 or counts.total() >= 0.9 * len(cues)):
            speaker, words = prefix[1].strip(), words[prefix.end() :]
        yield cue._replace(text=words, speaker=speaker)
