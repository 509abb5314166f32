import json
import logging

import pytest

from sumtrace.errors import InputError
from sumtrace.reading.documents.sources import read_source, read_text
from sumtrace.text.splitting.sources import split_source

SAID = [("Is it on?", 0, 2), ("Yes, it is.", 1, 9), ("Good then.", 0, 75)]
WORDS = [
    (word, who, at + place / 4) for text, who, at in SAID for place, word in enumerate(text.split())
]


def units(tmp_path, name, content):
    (tmp_path / name).write_text(content, encoding="utf-8")
    found = split_source(read_source(tmp_path / name)).sentences
    return [(s.text.removeprefix(f"{s.speaker}: "), s.speaker, s.time) for s in found]


def assembly(said):
    return [
        {"text": t, "speaker": "AB"[who], "start": int(at * 1000), "end": 99_000, "confidence": 1}
        for t, who, at in said
    ]


def aws_items(labelled):
    for word, who, at in WORDS:
        label = {"speaker_label": f"spk_{who}"} if labelled else {}
        bare = word.rstrip("?,.")
        yield {"start_time": str(at), "alternatives": [{"content": bare}], **label}
        if bare != word:
            yield {"type": "punctuation", "alternatives": [{"content": word[-1]}], **label}


def channel(words, named=True):
    found = [{"punctuated_word": w, "start": at, "speaker": who * named} for w, who, at in words]
    return {"alternatives": [{"transcript": "…", "words": found}]}


AWS_LABELS = [
    {"items": [{"start_time": str(at), "speaker_label": f"spk_{w}"}]} for _, w, at in WORDS
]
AWS_SEGMENTS = [
    {"transcript": t, "speaker_label": f"spk_{who}", "start_time": f"{at}.0"} for t, who, at in SAID
]
DEEPGRAM = [{"transcript": t, "speaker": who, "start": at, "channel": 0} for t, who, at in SAID]
BY_CHANNEL = [channel([word for word in WORDS if word[1] == who], named=False) for who in (0, 1)]
RESULTS = {
    "assemblyai": ({"audio_url": "a", "utterances": assembly(SAID)}, ["A", "B"]),
    "assemblyai words": ({"audio_url": "a", "utterances": None, "words": assembly(WORDS)}, "AB"),
    "assemblyai utterances": (assembly(SAID), "AB"),
    "aws": ({"results": {"audio_segments": AWS_SEGMENTS}}, ["spk_0", "spk_1"]),
    "aws words": ({"results": {"items": list(aws_items(True))}}, ["spk_0", "spk_1"]),
    "aws labels apart": (
        {"results": {"items": list(aws_items(False)), "speaker_labels": {"segments": AWS_LABELS}}},
        ["spk_0", "spk_1"],
    ),
    "aws no speakers": ({"results": {"items": list(aws_items(False))}}, [None, None]),
    "deepgram": ({"results": {"utterances": DEEPGRAM}}, ["Speaker 0", "Speaker 1"]),
    "deepgram words": ({"results": {"channels": [channel(WORDS)]}}, ["Speaker 0", "Speaker 1"]),
    "deepgram channels": ({"results": {"channels": BY_CHANNEL}}, ["Channel 0", "Channel 1"]),
    "whisper.cpp": (
        {"transcription": [{"offsets": {"from": at * 1000}, "text": t} for t, _, at in SAID]},
        [None, None],
    ),
    "transformers words": (
        {"text": "…", "chunks": [{"timestamp": [at, None], "text": f" {w}"} for w, _, at in WORDS]},
        [None, None],
    ),
}


@pytest.mark.parametrize("tool", RESULTS)
def test_speech_to_text(tmp_path, tool):
    result, names = RESULTS[tool]
    expected = [(text, names[who], at) for text, who, at in SAID]
    assert units(tmp_path, "a.json", json.dumps(result)) == expected


@pytest.mark.parametrize("content", ['{"rows": [1]}', "[1, 2]", "3", '{"results": {"items": 4}}'])
def test_json_of_no_known_layout(tmp_path, content):
    with pytest.raises(InputError, match=r"no known layout.*list of turns.*Deepgram"):
        units(tmp_path, "a.json", content)


def test_a_system_prompt_is_no_turn(tmp_path, caplog):
    turns = [{"role": role, "content": "Hi."} for role in ("system", "user", "assistant")]
    with caplog.at_level(logging.INFO, "sumtrace"):
        assert [who for _, who, _ in units(tmp_path, "a.json", json.dumps(turns))] == [
            "user",
            "assistant",
        ]
    assert "system prompt" in caplog.text


def test_a_summary_file_of_json_is_a_reply(tmp_path):
    path = tmp_path / "a.json"
    path.write_text('{"gist": "It rained."}')
    assert read_text(path) == '{"gist": "It rained."}'
    path.write_text('{"choices": [{"message": {"role": "assistant", "content": "It rained."}}]}')
    assert read_text(path) == "It rained."


def vtt(*cues, header="WEBVTT\n\n", gap="\n"):
    pytest.importorskip("webvtt")
    timed = (f"00:0{n}.000 --> 00:0{n}.900{gap}{cue}\n\n" for n, cue in enumerate(cues))
    return header + "".join(timed)


@pytest.mark.parametrize("form", ["{}: {}", "<v {}>{}</v>"])
@pytest.mark.parametrize(
    "name",
    [
        *("Roe, Ann (Guest)", "Ann [she/her] | R&D", "ann's phone in the big room, upstairs"),
        *("15550100", "ann@example.org", "李安", "Dr. Ann Roe Jr.", "Ann (pronouns: she)", "Note"),
    ],
)
def test_any_display_name(tmp_path, name, form):
    said = [("One thing: it leaks.", "Max", 0), ("Oh.", name, 1), ("Yes.", "Max", 2)]
    text = vtt(*(form.format(who, words) for words, who, _ in said))
    assert units(tmp_path, "a.vtt", text) == said


def test_two_voices_in_a_cue(tmp_path):
    found = units(tmp_path, "a.vtt", vtt("<v Ida>Ready?\n<v.loud Max>Yes!"))
    assert found == [("Ready?", "Ida", 0), ("Yes!", "Max", 0)]


def test_captions_with_no_header_and_a_gap_in_each_cue(tmp_path):
    found = units(tmp_path, "a.vtt", vtt("It leaks.", "Oh.", header="", gap="\n\n"))
    assert found == [("It leaks.", None, 0), ("Oh.", None, 1)]


@pytest.mark.parametrize(
    "cues",
    [
        ["We met at", "We met at\nthe pier. It", "the pier. It\nwas shut."],
        ["We met", "We met at the pier.", "We met at the pier. It was", "shut."],
    ],
)
def test_rolling_captions(tmp_path, cues):
    found = [text for text, _, _ in units(tmp_path, "a.vtt", vtt(*cues))]
    assert found == ["We met at the pier.", "It was shut."]


def test_people_may_repeat_themselves(tmp_path):
    assert len(units(tmp_path, "a.vtt", vtt("No.", "No.", "No.", "Well, yes."))) == 4


@pytest.mark.parametrize(
    "form",
    [
        "[00:0{n}.000 --> 00:0{n}.900] [{name}]: {words}",
        "[12/03/2024, 10:1{n}:02] {name}: {words}",
        "{name} [10:1{n} AM]: {words}",
        "{name} - 00:0{n}: {words}",
        "10:1{n}:02 From {name} to Everyone:\n\t{words}",
    ],
)
def test_stamped_turns_have_their_speakers_and_a_heading_has_none(tmp_path, form):
    lines = [
        form.format(n=n, name=("Ida", "Max")[who], words=words)
        for n, (words, who, _) in enumerate(SAID)
    ]
    text = "\n".join(["Attendees: Ida, Max", "Duration: an hour", "", *lines])
    speakers = [speaker for _, speaker, _ in units(tmp_path, "call.txt", text)]
    assert speakers == [None, None, "Ida", "Max", "Ida"]


def test_a_cue_with_two_speakers_and_one_that_names_nobody(tmp_path):
    said = ["IDA: Is it on?\nMAX: Yes.", "One thing: it hums.", "It does.", "IDA: Good."]
    cues = (f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{text}\n" for n, text in enumerate(said, 1))
    speakers = [speaker for _, speaker, _ in units(tmp_path, "call.srt", "\n".join(cues))]
    assert speakers == ["IDA", "MAX", "IDA"]


@pytest.mark.parametrize("key", ["speaker", "author", "from", "speakerName"])
@pytest.mark.parametrize(
    ("names", "kept"), [("system Ida Max", "Ida Max"), ("system Ida system", "system Ida system")]
)
def test_a_system_that_only_opens_the_turns_is_a_prompt(tmp_path, key, names, kept):
    turns = json.dumps([{key: name, "text": "It is on."} for name in names.split()])
    assert [speaker for _, speaker, _ in units(tmp_path, "call.json", turns)] == kept.split()
