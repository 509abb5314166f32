"""A source's facts and their kinds, and what one summary drops of them."""

import json

import pytest

import sumtrace
from sumtrace import InputError

NOTHING = "Nothing else happened."


def traced(source, summary=NOTHING, **options):
    return sumtrace.trace(source, summary, method="bigram", cache=False, **options)


def kinds_of(sentence):
    return {each.kind for each in traced([sentence]).omissions}


@pytest.mark.parametrize(
    ("sentence", "kinds"),
    [
        ("The refund comes to $42.50.", {"amount"}),
        ("It costs forty-five thousand pounds a year.", {"amount"}),
        ("Her dose is 20 mg.", {"amount"}),
        ("Sales were up 12%.", {"amount"}),
        ("The lease ran out on the ninth of October.", {"date"}),
        ("The firm was founded in 1987.", {"date"}),
        ("The ticket number is AB-20417.", {"identifier"}),
        ("It was order 5538201.", {"identifier"}),
        ("Her address is kit@example.org.", {"identifier"}),
        ("I'll send the revised contract over to legal.", {"commitment"}),
        ("I will call the supplier on Friday.", {"commitment", "date"}),
        ("We have decided to go with the rubber case.", {"decision"}),
        ("There were two payments.", set()),
        ("The weather is lovely today.", set()),
        ("Thanks for calling, how can I help you today?", set()),
        ("I'll just put you on hold for two minutes.", set()),
    ],
)
def test_the_kinds_of_a_sentence(sentence, kinds):
    assert kinds_of(sentence) == kinds


@pytest.mark.parametrize("method", ["fast", "bigram"])
@pytest.mark.parametrize("kind", ["amount", "date", "identifier", "commitment", "decision"])
def test_the_one_fact_that_is_dropped_is_the_one_omission(calls, stand_in_entailment, kind, method):
    (row,) = calls(1, mine=f"all, -{kind}")
    result = sumtrace.trace(row["document"], row["summaries"]["mine"], method=method)
    (omission,) = result.omissions
    assert (omission.kind, omission.text) == (kind, result.source[omission.source].text)


def test_omissions_come_most_important_first_and_findings_quote_those(calls):
    (row,) = calls(1, mine="problem")
    result = traced(row["document"], row["summaries"]["mine"])
    kinds = [each.kind for each in result.omissions]
    assert (set(kinds[:3]), kinds[3:]) == (
        {"commitment", "amount", "decision"},
        ["identifier", "date"],
    )
    assert result.findings.splitlines() == [
        f"- This {each.kind} is missing: {json.dumps(each.text)}" for each in result.omissions[:3]
    ]


def test_findings_name_each_error_with_its_source_and_are_empty_if_none(calls, stand_in_entailment):
    (row,) = calls(1, good="all", bad="denial, all, -problem, invention")
    good, bad = (traced(row["document"], text) for text in row["summaries"].values())
    assert (good.findings, good.omissions) == ("", ())
    denial, invention = bad.findings.splitlines()
    assert denial.index(bad.summary[0].text) < denial.index(bad.source[1].text)
    assert "does not back" in invention
    assert bad.summary[-1].text in invention


@pytest.mark.parametrize(
    ("source", "summary", "is_kept"),
    [
        ("The refund is forty-five dollars.", "Refund: $45.", True),
        ("The refund is $45.", "The refund is $54.", False),
        ("The refund is $45.", "The refund is €45.", False),
        ("The refund is $45.", "A refund was mentioned.", False),
        ("The ticket number is AB-20417.", "Ticket ab20417 is open.", True),
        ("The ticket number is AB-20417.", "The ticket number is AB-204171.", False),
        ("The ticket number is #48.", "The ticket number is #1487.", False),
        ("It was order 5538201.", "Order #5538201 is open.", True),
    ],
)
def test_a_figure_is_kept_in_any_form_but_not_as_another(source, summary, is_kept):
    assert (not traced([source, "The shop is by the river."], summary).omissions) == is_kept


def test_a_fact_that_is_said_twice_is_one_fact():
    source = ["The refund is $45.", "The shop is by the river.", "Yes, forty-five dollars."]
    assert len(traced(source).omissions) == 1


def test_listed_points_get_a_kind(calls):
    (row,) = calls(1, "all")
    found = [each.kind for each in traced(row["document"], key_points=row["key_points"]).points]
    assert found == [None, "identifier", "date", "amount", "commitment", "decision"]


def test_a_kind_of_ones_own_is_found_by_its_examples(cli_json, tmp_path):
    source = [
        "The parcel is in the depot.",
        "I am really angry, this is the third time that I have had to complain.",
        "Our garden has a pond.",
    ]
    files = {
        "source.txt": "\n".join(source),
        "summary.txt": source[0],
        "kinds.toml": 'complaint = ["I am furious about this service.", '
        '"This is the second time I have complained.", "I am very unhappy with you."]',
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8-sig")
    *texts, kinds = (tmp_path / name for name in files)
    found = cli_json("trace", *texts, "--kinds", kinds, "--method", "bigram")["omissions"]
    assert [(each["kind"], each["text"]) for each in found] == [("complaint", source[1])]
    assert not traced(source, source[1], kinds=kinds).omissions
    rows = [{"document_sentences": source, "summaries": {"a": source[0], "b": source[1]}}]
    systems = sumtrace.audit(rows, method="bigram", kinds=kinds).systems
    assert [each.kinds["complaint"].value for each in systems.values()] == [0, 1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("complaint: [", "not valid TOML"),
        ("", "names no kind"),
        ('complaint = "One sentence."', "complaint needs 1 to"),
        ("complaint = []", "complaint needs 1 to"),
        ("complaint = [3]", "complaint needs 1 to"),
        ("\n".join(f'k{n} = ["A."]' for n in range(21)), "limit of 20"),
        (None, "kinds.toml"),
    ],
)
def test_a_bad_file_of_kinds_is_refused_with_its_cause(tmp_path, text, cause):
    if text is not None:
        (tmp_path / "kinds.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        traced(NOTHING, kinds=tmp_path / "kinds.toml")


def test_kinds_that_are_no_mapping_are_refused():
    with pytest.raises(InputError, match="list of example sentences"):
        traced(NOTHING, kinds=["complaint"])
