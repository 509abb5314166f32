"""Where each tool's JSON keeps its turns, and their words, speakers and times, as JMESPath."""

import html
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from sumtrace.errors import InputError
from sumtrace.reading.tables.paths import find_path, search
from sumtrace.types.reading import TurnPaths

_TEXTS = "text content utterance transcript word message"
_SPEAKERS = (
    "speaker speaker_name speakername speaker_label speaker_id speakerid channel_label name role"
    " author sender from participant user"
)
_TIMES = "start start_time starttime time timestamp"
_LISTS = (
    "chunks turns segments utterances messages transcript transcription meeting_transcripts"
    " sentences words @"
)
_SLACK_TAG = re.compile(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>")


def _any_of(names: str) -> str:
    return f"not_null({', '.join(names.split())})"


@dataclass(frozen=True)
class TurnLayout:
    """One row of the table. The paths of a turn's parts see its keys in lower case too."""

    turns: str
    text: str = _any_of(_TEXTS)
    speaker: str = _any_of(_SPEAKERS)
    time: str = _any_of(_TIMES)  # in seconds, or as `start/1000` in thousandths
    channels: str = ""  # lists of turns that run side by side: `turns` is a path in each
    order: str = ""  # a turn's place, where the list may be in another order
    names: str = ""  # pairs of what `speaker` finds and a name
    plain: Callable[[str, Mapping[str, str]], str] | None = None  # undoes a text's markup


def _without_slack_markup(text: str, names: Mapping[str, str]) -> str:
    def shown(tag: re.Match[str]) -> str:
        sign, target, label = tag.groups()
        return sign.replace("!", "@") + (names.get(target) or label or target).removeprefix("@")

    return html.unescape(_SLACK_TAG.sub(shown, text))


_AWS_WORD = "alternatives[0].content"
_DEEPGRAM_WORD = "punctuated_word || word"
_SLACK = "(messages || @)"
# The first row that finds any turns is used.
LAYOUTS = {
    "Fireflies": (TurnLayout("data.transcript.sentences", speaker="speaker_name || speaker_id"),),
    "Slack": (
        TurnLayout(
            f"{_SLACK}[0].ts && {_SLACK}[?type == 'message']"
            f" && {_SLACK}[?subtype != 'channel_join' && subtype != 'channel_leave']",
            text="text || ''",
            speaker="user || username || bot_id",
            time="",
            order="to_number(ts)",
            names=f"{_SLACK}[].[user, user_profile.real_name || user_profile.display_name"
            " || bot_profile.name]",
            plain=_without_slack_markup,
        ),
    ),
    "Zendesk": (
        TurnLayout(
            "(comments || @)[0].author_id && (comments || @)[?body] && (comments || @)",
            text="body || plain_body || ''",
            speaker="author_id",
            time="",
            order="created_at",
            names="users[].[id, name]",
        ),
    ),
    "AssemblyAI": (
        TurnLayout(
            "(audio_duration || audio_url || acoustic_model) && !(sentences[0].start_time)"
            " && (utterances || sentences || paragraphs || words)",
            speaker="speaker || words[0].speaker",
            time="start/1000",
        ),
    ),
    "Deepgram": (
        TurnLayout(
            "results.utterances[?channel > `0`] && results.utterances",
            speaker="join(' ', ['Channel', to_string(channel)])",
            order="start",
        ),
        TurnLayout("results.utterances"),
        TurnLayout(
            "alternatives[0].words",
            text=_DEEPGRAM_WORD,
            channels="results.channels[1] && results.channels",
        ),
        TurnLayout("results.channels[].alternatives[0].words[]", text=_DEEPGRAM_WORD),
        TurnLayout("results.channels[].alternatives[0]"),
    ),
    "AWS Transcribe": (
        TurnLayout("results.audio_segments", order="to_number(start_time)"),
        TurnLayout("items", text=_AWS_WORD, channels="results.channel_labels.channels"),
        TurnLayout(  # older results list the speakers apart, by the time of each word
            "results.speaker_labels.segments[0].items && results.items",
            text=_AWS_WORD,
            speaker="speaker_label || start_time",
            names="results.speaker_labels.segments[].items[].[start_time, speaker_label]",
        ),
        TurnLayout("results.items", text=_AWS_WORD),
        TurnLayout("results.transcripts"),
        TurnLayout(  # Call Analytics
            "Transcript[?BeginOffsetMillis] && Transcript",
            speaker="ParticipantRole || ParticipantId",
            time="BeginOffsetMillis/1000",
        ),
    ),
    "whisper.cpp": (TurnLayout("transcription[?offsets]", time="offsets.from/1000"),),
    "Whisper, WhisperX and transformers": tuple(map(TurnLayout, _LISTS.split())),
}
_ROWS = [layout for layouts in LAYOUTS.values() for layout in layouts]


def turn_lists(value: Any, layout: TurnLayout) -> dict[str | None, list[Any]]:
    """Return the lists of turns in `value`: one for each channel, or one under None."""
    channels = search(layout.channels, value) if layout.channels else [value]
    lists = {}
    for number, channel in enumerate(channels if isinstance(channels, list) else ()):
        turns = search(layout.turns, channel)
        if isinstance(turns, list) and turns and isinstance(turns[0], Mapping):
            name = layout.channels and (channel.get("channel_label") or f"Channel {number}")
            lists[str(name) if name else None] = turns
    return lists


def find_turn_layout(
    value: Any, paths: TurnPaths = TurnPaths(), where: str = ""
) -> TurnLayout | None:
    """Return the row that reads `value`, with the user's paths in place of its own."""
    if not isinstance(value, Mapping | list) or not value:
        return None
    if isinstance(value, list) and not isinstance(value[0], Mapping):
        return None
    layout = next((layout for layout in _ROWS if turn_lists(value, layout)), None)
    if paths.turns:
        layout = TurnLayout(find_path(paths.turns, [value]) or "")
        if not turn_lists(value, layout):
            raise InputError(f"{where}: --turns {paths.turns} finds no list of objects in it.")
    if layout is None:
        return None
    turns = [turn for turns in turn_lists(value, layout).values() for turn in turns]
    for part in ("text", "speaker", "time"):
        if given := getattr(paths, part):
            path, _ = divided(given)
            if not (found := find_path(path, turns)):
                fields = ", ".join(str(name)[:40] for name in list(turns[0])[:20])
                raise InputError(
                    f"{where}: --turn-{part} {given} finds nothing. A turn's fields are: {fields}."
                )
            changed: dict[str, Any] = {part: found + given[len(path) :]}
            layout = replace(layout, **changed)
    return layout


def divided(path: str) -> tuple[str, int]:
    """Return a time's path, and how many of its units make a second."""
    before, _, after = path.rpartition("/")
    return (before, int(after)) if before and after.isdecimal() and int(after) else (path, 1)
