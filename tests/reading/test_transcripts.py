import json
import logging

import pytest
from click.testing import CliRunner

import sumtrace
from sumtrace.cli.trace import command as trace_command
from sumtrace.errors import InputError
from sumtrace.reading.corpus import read_corpus
from sumtrace.reading.documents.sources import read_source, read_text
from sumtrace.summarizers.flags import reading_flags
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


AWS_ITEMS = list(aws_items(True))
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
    "assemblyai sentences": ({"audio_duration": 99, "sentences": assembly(SAID)}, "AB"),
    "assemblyai paragraphs": (
        {
            "audio_duration": 99,
            "paragraphs": [{**p, "speaker": None, "words": [p]} for p in assembly(SAID)],
        },
        "AB",
    ),
    "aws channels": (
        {
            "results": {
                "channel_labels": {
                    "channels": [
                        {"channel_label": who, "items": [i for i in AWS_ITEMS if who in i.values()]}
                        for who in ("spk_1", "spk_0")
                    ]
                }
            }
        },
        ["spk_0", "spk_1"],
    ),
    "aws call analytics": (
        {
            "Transcript": [
                {"Content": t, "ParticipantRole": "AB"[who], "BeginOffsetMillis": at * 1000}
                for t, who, at in SAID
            ]
        },
        "AB",
    ),
    "fireflies": (
        {
            "data": {
                "transcript": {
                    "sentences": [
                        {"text": t, "speaker_id": who, "speaker_name": "AB"[who], "start_time": at}
                        for t, who, at in SAID
                    ]
                }
            }
        },
        "AB",
    ),
    "openai words": (
        {
            "text": " ".join(text for text, _, _ in SAID),
            "words": [{"word": word.strip("?,."), "start": at} for word, _, at in WORDS],
        },
        [None, None],
    ),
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
    with pytest.raises(InputError, match=r"no known layout.*list of turns.*Deepgram.*--turns"):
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


def test_a_short_word_is_in_milliseconds_too(tmp_path):
    said = [{"text": "Yes!", "start": start, "end": start + 80} for start in (3000, 4000)]
    assert [time for *_, time in units(tmp_path, "a.json", json.dumps(said))] == [3, 4]


def test_a_sentence_that_a_recognizer_cut_is_whole(tmp_path):
    cut = [("It opens in", "A", 0), ("May.", "A", 1), ("Good.", "A", 2), ("Well", "B", 3)]
    segments = [dict(zip(("text", "speaker", "start"), each, strict=True)) for each in cut]
    found = units(tmp_path, "a.json", json.dumps({"segments": segments}))
    assert found == [("It opens in May.", "A", 0), *cut[2:]]


@pytest.mark.parametrize("whole", [{"text": "今天下雨。我们不去。"}, {}])
def test_chinese_words_get_no_spaces(tmp_path, whole):
    words = ["今天", "下雨。", "我们", "不去。"]
    chunks = [{"text": word, "timestamp": [at, at + 1]} for at, word in enumerate(words)]
    found = units(tmp_path, "a.json", json.dumps({**whole, "chunks": chunks}))
    assert found == [("今天下雨。", None, 0), ("我们不去。", None, 2)]


@pytest.mark.parametrize("wrap", [list, lambda found: {"ok": True, "messages": found[::-1]}])
def test_slack(tmp_path, wrap):
    found = [
        {"user": "U1", "subtype": "channel_join", "text": "<@U1> has joined the channel"},
        {"user": "U1", "text": "Is 3 &lt; 4?", "user_profile": {"real_name": "Ida Roe"}},
        {"user": "U2", "text": "<@U1> see <https://example.org|the sums> in <#C1|maths>."},
        {"user": "U1", "text": "<!here> it is."},
    ]
    messages = [{"type": "message", "ts": f"{8 + n}.0", **each} for n, each in enumerate(found)]
    assert units(tmp_path, "a.json", json.dumps(wrap(messages))) == [
        ("Is 3 < 4?", "Ida Roe", None),
        ("@Ida Roe see the sums in #maths.", "U2", None),
        ("@here it is.", "Ida Roe", None),
    ]


def test_zendesk(tmp_path):
    comments = [
        {"author_id": who, "body": text, "html_body": f"<p>{text}</p>", "created_at": f"2026-0{n}"}
        for n, who, text in ((3, 8, ""), (2, 8, "A refund is due."), (1, 7, "It broke."))
    ]
    ticket = {"comments": comments, "users": [{"id": 7, "name": "Ida"}]}
    assert units(tmp_path, "a.json", json.dumps(ticket)) == [
        ("It broke.", "Ida", None),
        ("A refund is due.", "Speaker 8", None),
    ]


UNKNOWN = {
    "call": {
        "log-entries": [
            {"Who": {"label": "AB"[who]}, "bits": [{"said": text}], "offset": at * 1000}
            for text, who, at in SAID
        ]
    }
}
PATHS = sumtrace.TurnPaths("call.log-entries", "bits[].said", "Who.label", "offset/1000")


def test_paths_read_any_layout_in_a_file_a_folder_a_cell_or_python(tmp_path):
    (path := tmp_path / "a.json").write_text(json.dumps(UNKNOWN))
    reading = sumtrace.Reading(turns=PATHS)
    for document in (
        *(sumtrace.read_source(source, turns=PATHS) for source in (path, UNKNOWN)),
        *(next(read_corpus(corpus, reading)) for corpus in (tmp_path, [{"document": UNKNOWN}])),
    ):
        found = [(s.text, s.time) for s in split_source(document).sentences]
        assert found == [(f"{'AB'[who]}: {text}", at) for text, who, at in SAID]


def test_paths_as_flags(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(UNKNOWN))
    (tmp_path / "b.txt").write_text("Yes, it is.")
    flags = reading_flags(sumtrace.Reading(turns=PATHS))
    files = [str(tmp_path / name) for name in ("a.json", "b.txt")]
    result = CliRunner().invoke(trace_command, [*files, *flags, "--method", "bigram", "--json"])
    found = [(s["speaker"], s["time"]) for s in json.loads(result.stdout)["source"]]
    assert found == [("A", 2), ("B", 9), ("A", 75)]


@pytest.mark.parametrize(
    ("paths", "message"),
    [
        (("call.entries",), "--turns call.entries finds no list"),
        ((PATHS.turns,), "turn 1: it has no 'text'.*--turn-text"),
        ((PATHS.turns, PATHS.text, "who"), "--turn-speaker who finds nothing.*Who, bits, offset"),
    ],
)
def test_a_path_that_finds_nothing(paths, message):
    with pytest.raises(InputError, match=message):
        sumtrace.read_source(UNKNOWN, turns=sumtrace.TurnPaths(*paths))


@pytest.mark.parametrize(
    ("cue", "words"),
    [
        ("Keep it <5 days and >2 tonnes.", "Keep it <5 days and >2 tonnes."),
        ("If a <b and c> d, stop.", "If a <b and c> d, stop."),
        (r'{\an8}<font color="red">It <i>rains</i>.</font>', "It rains."),
        ("It<00:00:00.500><c.red> rains</c>.", "It rains."),
        ("<ruby>雨<rp>(</rp><rt>あめ</rt><rp>)</rp></ruby>です。", "雨です。"),
    ],
)
def test_only_markup_is_taken_out_of_a_cue(tmp_path, cue, words):
    assert units(tmp_path, "a.vtt", vtt(cue)) == [(words, None, 0)]


def test_chevrons_start_a_turn(tmp_path):
    found = units(tmp_path, "a.vtt", vtt("&gt;&gt; Is it on", "&gt;&gt; Yes. &gt;&gt; Good."))
    assert found == [("Is it on", None, 0), ("Yes.", None, 1), ("Good.", None, 1)]


@pytest.mark.parametrize("blocks", [1, 2])
@pytest.mark.parametrize(
    ("time", "turn", "end"),
    [("{}", "{}: {}", "Transcription"), ("### {0} {{#{0}}}", "**{}:** {}", "### Meeting")],
)
def test_google_meet(tmp_path, time, turn, end, blocks):
    lines = ["May 4, 2026", "Hall: roof - Transcript"]
    for minute in range(blocks):
        lines += time.format(f"00:0{minute}:00"), "\xa0"
        lines += turn.format("Ida Roe", "It leaks"), turn.format("Max Oro", "I will call"), ""
    lines += f"{end} ended after 00:04:10", "", "This transcript was computer generated."
    spoken = [(name, 60 * minute) for minute in range(blocks) for name in ("Ida Roe", "Max Oro")]
    found = [unit[1:] for unit in units(tmp_path, "a.md", "\n".join(lines))]
    assert found == [(None, None), (None, None), *spoken, (None, None)]


@pytest.mark.parametrize("form", ["[{}] {}", "{} {}", "- ({}) {}", "**{}** {}", "00:{} - {}"])
def test_a_line_that_starts_with_a_time_has_it(tmp_path, form):
    notes = [("00:07", "The roof leaks."), ("00:41", "Ida, get a quote."), ("01:30", "We left.")]
    found = units(tmp_path, "a.txt", "\n".join(form.format(*note) for note in notes))
    assert [unit[1:] for unit in found] == [(None, 7), (None, 41), (None, 90)]


def test_an_agenda_has_no_times(tmp_path):
    found = units(tmp_path, "a.txt", "09:00 We meet.\n10:30 We have coffee.\n11:15 We vote.")
    assert [time for *_, time in found] == [None] * 3


@pytest.mark.parametrize(("clock", "marked"), [("00:41", []), ("00:52", ["00:52"])])
def test_a_cited_time_is_marked_only_if_no_line_has_it(clock, marked):
    notes = "[00:07] The roof leaks.\n[00:41] Ida will get a quote."
    summary = f"At {clock}, Ida agreed to get a quote."
    (sentence,) = sumtrace.trace(notes, summary, method="bigram", cache=False).summary
    assert [detail.text for detail in sentence.unmatched] == marked
