import csv
import json
import random

import pytest

from sumtrace.errors import InputError
from sumtrace.types.generation import Generation
from sumtrace.verbs.saved import load_run
from sumtrace.verbs.swap.run import export_swap
from sumtrace.verbs.swap.run import swap as swap_with
from sumtrace.verbs.swap.settings import Design

NOUNS = "baker river council ferry orchard teacher engine market harbour doctor bridge choir"
VERBS = "praised repaired visited measured painted followed blocked funded"


def text(number, sentences=5):
    rng = random.Random(number)
    return " ".join(
        "The {} {} the {} near {} {}.".format(
            *(rng.choice(words.split()) for words in (NOUNS, VERBS, NOUNS, NOUNS)),
            f"site{number}x{index}",
        )
        for index in range(sentences)
    )


def rows(count):
    return [{"id": f"d{n}", "document": text(n)} for n in range(count)]


def swap(*args, **settings):
    return swap_with(*args, method="bigram", **settings)


def openings(document):
    """The first sentence of each piece."""
    return [piece.split(". ")[0] + "." for piece in document.split("\n\n")]


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "corpus.jsonl"
    path.write_text("\n".join(map(json.dumps, rows(41))))
    return path


def test_known_answers_with_the_default_method(corpus, cli_json, tmp_path):
    verdicts = {"lead-3": "primacy", "tail-3": "recency", "textrank": "equivalent"}
    verdicts["random-3"] = "equivalent"
    flags = [flag for name in verdicts for flag in ("--system", name)]
    found = cli_json("swap", corpus, *flags, "--out", tmp_path / "run")
    systems = found["systems"]
    assert {name: system["verdict"] for name, system in systems.items()} == verdicts
    assert systems["lead-3"]["order_effect"]["low"] > 0.9
    assert systems["lead-3"]["paper"][0]["sentences"]["difference"] < -2.5
    assert systems["textrank"]["noise_floor"]["same_order"]["value"] == 0
    assert systems["random-3"]["noise_floor"]["same_order"]["value"] > 0.1
    assert (found["groups"], found["documents"], len(found["skipped"])) == (20, 40, 1)
    assert load_run(tmp_path / "run").result.model_dump(mode="json") == found


def test_dropping_the_middle_shows_a_u():
    def ends(document):
        sentences = document.replace("\n\n", " ").split(". ")
        return ". ".join(sentences[:7] + sentences[-7:])

    found = swap(rows(100), ends, design=Design(slots=5)).systems["ends"]
    shares = [slot.share.value for slot in found.slots]
    assert shares == pytest.approx([5 / 14, 2 / 14, 0, 2 / 14, 5 / 14], abs=0.01)
    assert found.verdict == "skips_middle"
    assert found.paper is None


def test_labels_are_neither_sources_nor_claims():
    def labelled(document):
        first, second = openings(document.replace("Article 1:\n", ""))
        return ["Article 1:", first, f"**Article 2:** {second}"]

    corpus = [{"document": f"Article 1:\n{text(n)}"} for n in range(4)]
    found = swap(corpus, labelled).systems["labelled"]
    assert found.effects == pytest.approx((0, 0))
    assert found.paper[0].sentences.first == 1


def test_pairs_are_disjoint_seeded_and_survive_a_larger_limit(tmp_path):
    def pairs(**settings):
        export_swap(rows(45), tmp_path / "inputs.jsonl", overwrite=True, **settings)
        lines = (tmp_path / "inputs.jsonl").read_text().splitlines()
        return {json.loads(line)["id"].partition("/")[0] for line in lines}

    assert len({name for pair in pairs() for name in pair.split("+")}) == 44
    assert pairs() == pairs() != pairs(seed=1)
    assert pairs(limit=20) < pairs()


def test_the_corpus_digest_follows_the_texts_and_not_the_pairing():
    first, reseeded = (swap(rows(6), "lead-1", seed=seed).corpus for seed in (0, 1))
    assert first == reseeded != swap(rows(4), "lead-1").corpus


def test_a_rows_own_sources():
    corpus = [{"documents": [text(10 * n + i) for i in range(2 + n % 3)]} for n in range(30)]
    result = swap(corpus, "tail-2", design=Design(slots=3, pieces="sources"))
    assert (result.groups, result.systems["tail-2"].verdict) == (20, "recency")
    assert {skip.reason for skip in result.skipped} == {"it has fewer than 3 sources"}
    assert "--sources" in swap(corpus, "tail-2").warnings[0]


def test_a_documents_own_sections():
    seen = []

    def first_heading(document):
        seen.append(document.splitlines()[0])
        return document.split("\n\n")[1]

    headed = "\n\n".join(f"# Part {n}\n\n{text(n)}" for n in range(3))
    design = Design(slots=3, pieces="sections", repeats=0)
    result = swap([{"document": headed}], first_heading, design=design)
    assert seen == ["# Part 0", "# Part 1", "# Part 2"]
    assert result.systems["first_heading"].order_effect.value == pytest.approx(1)
    assert not result.warnings
    assert "equal parts" in swap(rows(1), "lead-1", design=design).warnings[0]


def test_one_failure_loses_one_pair_of_one_system():
    def flaky(document):
        return None if document.startswith(text(3)) else openings(document)

    result = swap(rows(8), [flaky, "lead-1"])
    assert (result.systems["flaky"].groups, result.systems["lead-1"].groups) == (3, 4)
    (skip,) = result.skipped
    assert (skip.system, skip.reason, "d3" in skip.id) == ("flaky", "empty summary", True)


def test_an_effect_that_only_a_cut_causes_is_absent_from_the_uncut_pairs():
    corpus = [*rows(7), {"id": "long", "document": text(7, sentences=30)}]
    found = swap(corpus, openings, generation=Generation(max_words=100)).systems["openings"]
    assert found.order_effect.value > 0.1
    assert found.uncut_order_effect.value == pytest.approx(0)
    assert "On the 3 uncut pairs" in found.explanation


def test_copies_and_empty_rows_are_listed():
    corpus = [*rows(2), {"id": "copy", "document": text(0)}, {"id": "blank", "document": ""}]
    reasons = {skip.id: skip.reason for skip in swap(corpus, "lead-1").skipped}
    assert reasons == {"copy": "the same text as d0", "blank": "empty document"}


def test_exported_inputs_read_back_as_a_live_run(corpus, cli, cli_json, tmp_path):
    def system(document):
        return " ".join(openings(document)[:1] * 2 + openings(document)[1:])

    inputs, replies = tmp_path / "inputs.jsonl", tmp_path / "replies.csv"
    assert cli_json("swap", corpus, "--export", inputs, "--prompt", "pair")["inputs"] == 60
    exported = [json.loads(line) for line in inputs.read_text().splitlines()]
    assert "\nArticle 2: The " in exported[0]["prompt"]
    with replies.open("w", newline="") as file:
        answers = [(row["id"], system(row["document"])) for row in reversed(exported)]
        csv.writer(file).writerows([("id", "summary"), *answers])
    flags = "--replies", replies, "--method", "bigram"
    stored = cli_json("swap", corpus, *flags)["systems"]["summary"]
    live = swap(corpus, system).systems["system"].model_dump(mode="json")
    assert stored == live | {"usage": None}
    assert stored["order_effect"]["value"] == pytest.approx(1 / 3)
    assert "ids match no input" in cli("swap", corpus, *flags, "--seed", 1).stderr
    assert "already exists" in cli("swap", corpus, "--export", inputs).stderr


@pytest.mark.parametrize(
    ("replies", "message"),
    [
        ([{"id": "a", "document": "Text."}], "no row has a `summary`"),
        ([{"summary": "Text."}], "needs the `id`"),
        ([{"id": "a", "summary": "One."}, {"id": "a", "summary": "Two."}], "duplicate id"),
        ([{"id": "a", "summaries": {"mine": 3}}], "must be text"),
        ([{"id": "a", "summary": "One."}], "match no input"),
    ],
)
def test_bad_replies(replies, message):
    with pytest.raises(InputError, match=message):
        swap(rows(2), replies=replies)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "--system"),
        ("--system lead-3 --limit 1", "nothing to reorder"),
        ("--system lead-3 --slots 1", "slots must be"),
        ("--system lead-3 --sources", "fewer than 2 sources"),
        ("--system lead-3 --sources --sections", "not both"),
        ("--system lead-3 --margin nan", "margin must"),
        ("--system lead-3 --export inputs.jsonl", "cannot go with"),
    ],
)
def test_bad_usage(corpus, cli, flags, message):
    result = cli("swap", corpus, "--method", "bigram", *flags.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize(("slots", "table"), [(2, "Doc2"), (3, "Slot")])
def test_the_terminal_names_a_cut_first(corpus, cli, slots, table):
    flags = "--method", "bigram", "--max-words", 35, "--slots", slots, "--details"
    lines = cli("swap", corpus, "--system", "tail-1", *flags).stdout
    assert "inputs were cut by --max-words 35" in " ".join(lines.split()[:15])
    assert table.lower() in lines.lower()


def test_joining_sentences_does_not_move_a_share():
    def summary(text):
        first, last = (piece.split(". ") for piece in text.split("\n\n"))
        return [first[0], first[1], first[2]], last[0]

    def apart(text):
        three, one = summary(text)
        return [f"{each}." for each in (*three, one)]

    def together(text):
        three, one = summary(text)
        return ["; ".join(three) + ".", f"{one}."]

    systems = swap_with(rows(10), [apart, together], design=Design(repeats=0)).systems
    effects = [system.order_effect.value for system in systems.values()]
    assert effects == pytest.approx([0.5, 0.5], abs=0.05)  # by sentences, the second would be 0


def test_near_copies_are_not_swapped_with_each_other():
    copies = [{"id": f"c{n}", "document": f"{text(0, 20)} Call {n} ended."} for n in range(3)]
    result = swap([*copies, *rows(4)[1:]], "lead-1")
    assert {skip.id: skip.reason for skip in result.skipped} == dict.fromkeys(
        ["c1", "c2"], "nearly the same text as c0"
    )
    assert result.groups == 2


def test_an_even_rest_is_no_verdict_when_most_pairs_are_left_out():
    def rarely(text):
        return openings(text) if sum(map(ord, text)) % 3 == 0 else ""

    system = swap(rows(200), rarely, design=Design(repeats=0)).systems["rarely"]
    assert (system.order_effect.value, system.verdict) == (0, "inconclusive")
    assert system.groups >= 20
    assert system.explanation.startswith(f"{100 - system.groups} of its 100 pairs")


def test_a_system_that_always_fails_exits_3_after_the_others_results(corpus, cli):
    flags = "--system", "lead-1", "--system", "python/math:sqrt", "--method", "bigram", "--json"
    result = cli("swap", corpus, *flags)
    assert (result.exit_code, list(json.loads(result.stdout)["systems"])) == (3, ["lead-1"])
    assert "python/math:sqrt failed on every document" in result.stderr


def test_a_local_model_chooses_its_own_device(monkeypatch):
    def stop(spec, generation, runtime):
        raise InputError(runtime.device)

    monkeypatch.setattr("sumtrace.summarizers.specs.open_model", stop)
    with pytest.raises(InputError, match="auto"):
        swap(rows(2), "hf/any")
