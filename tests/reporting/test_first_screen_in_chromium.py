"""The first screen says what the run found, and each of its figures leads to its examples."""

import json
from urllib.parse import parse_qsl

import pytest

import sumtrace


def table(tab, name):
    header, *rows = tab.each(f"#table-{name} tr", "[...e.cells].map(c => c.textContent)")
    rows = [dict(zip(header, row, strict=True)) for row in rows]
    return {row["system"]: row for row in rows}


def test_the_answer_comes_in_order_and_the_statistics_are_folded(tab, audited):
    tab.open(audited)
    audit = sumtrace.load(audited)
    assert tab.text("h1") == audit.recommendation.replace("`", "")
    assert list(table(tab, "ranking")) == tab.each(".finding .name") == list(audit.ranking)
    assert audit.ranking[0] == "whole"
    parts = ".caveats", "h1", "#table-ranking", "#figure-losses", "#next-steps", "#details"
    tops = [tab.each(part, "e.getBoundingClientRect().top")[0] for part in parts]
    assert tops == sorted(tops)
    assert tab.each("#figure-losses", "e.getBoundingClientRect().bottom")[0] < 900
    assert not any(tab.each("#details table", "e.checkVisibility()"))


def test_the_numbers_equal_the_json_in_one_unit(tab, audited):
    tab.open(audited)
    saved = json.loads((audited / "run.json").read_text())["result"]

    def shown(estimate, form):
        return "{value:{0}} [{low:{0}}, {high:{0}}]".format(form, **estimate)

    ranking, positions, shifts = (table(tab, name) for name in ("ranking", "positions", "shifts"))
    findings = dict(zip(tab.each(".finding .name"), tab.each(".finding"), strict=True))
    drawn = tab.each("#figure-shifts .panels > :first-child text")
    for name, system in saved["systems"].items():
        shift = f"{system['shift']['value']:+z.1%}"
        assert positions[name]["position"] == shown(system["position"], ".1%")
        assert shifts[name]["shift"] == shown(system["shift"], "+z.1%")
        assert ranking[name]["shift"].split()[0] == drawn[drawn.index(name) + 1] == shift
        assert system["verdict"].endswith("middle") or f"The shift is {shift}" in findings[name]
        assert (
            ranking[name]["key points covered"].split()[0] == f"{system['coverage']['value']:.1%}"
        )
    assert (ranking["fibber"]["skipped"], ranking["whole"]["skipped"]) == ("1", "")


@pytest.mark.parametrize(
    ("link", "count"),
    [
        ('.caveats [href*="unsupported"]', "23 sentences in 23 of 24 documents"),
        ('#table-ranking [href$="front&filter=missed"]', "48 missed key points in 24 of 24"),
        ('#table-ranking [href$="fibber&filter=unmatched"]', "23 details in 23 of 24"),
        ('#figure-losses [href$="fibber&filter=missed-last"] text', "1 missed key point in 1 of"),
        ('#figure-losses [href$="whole&filter=missed-middle"] text', "0 missed key points in 0"),
    ],
)
def test_a_figure_leads_to_its_examples_and_back_leads_to_the_figure(tab, audited, link, count):
    tab.open(audited)
    tab.find(link).click()
    assert tab.text("#count").startswith(count)
    assert 0 < tab.each("#explorer", "e.getBoundingClientRect().top")[0] < 100
    tab.browser.back()
    assert tab.text("#count") == "24 documents"
    assert tab.run("return scrollY") == 0


def test_every_link_is_whole_and_every_count_is_what_its_link_lists(tab, audited):
    tab.open(audited)
    links = tab.each('a[href*="system="]', "[e.getAttribute('href'), e.textContent]")
    index = json.loads(tab.text("#index"))
    known = {"system": index["systems"], "group": index["groups"]}
    known["filter"] = [key for key, *_ in index["filters"]]
    chosen = [pair for link, _ in links for pair in parse_qsl(link[1:]) if pair[0] in known]
    assert len(chosen) > 100
    assert [(name, value) for name, value in chosen if value not in known[name]] == []
    counts = {link: text for link, text in links if text.isdigit() and "fibber&filter" in link}
    assert len(counts) >= 4
    for link, text in counts.items():
        tab.run("location.hash = arguments[0]", link)
        assert tab.text("#count").split()[0] == text, link


def test_the_card_names_a_missed_point_which_opens_at_its_source(tab, audited):
    tab.open(audited)
    quote = tab.find('.quote[href*="system=front"]')
    words = quote.text
    quote.click()
    assert words in tab.each("#points .missed .text")
    assert tab.numbers("#source .lit") == [4]


def test_a_command_can_be_copied(tab, audited):
    tab.open(audited)
    tab.find(".command button").click()
    assert tab.run("return String(getSelection())") == tab.each(".command code")[0]
    assert tab.each(".command code")[0].startswith("sumtrace ")


def test_a_report_with_no_text_says_so_and_still_links(tab, calls, tmp_path):
    sumtrace.audit(calls[:2], out=tmp_path, keep_text=False, cache=False)
    tab.open(tmp_path, "#system=front&filter=speaker")
    assert "--no-text" in tab.text("#withheld")
    assert tab.each("#labelling") == []
    assert tab.each("#summary .left-out bdi") == ["speaker 3"]
    assert tab.numbers("#source .lit") == [4]


def test_a_run_of_the_first_format_gives_a_working_page(tab, request, tmp_path):
    stored = request.config.rootpath / "tests/stored/runs-1/audit"
    tab.open(sumtrace.report(stored, tmp_path / "old.html").page)
    assert set(table(tab, "ranking")) == set(sumtrace.load(stored).systems)
    assert tab.each("#answer figure", "e.id") == ["figure-density"]
    tab.point("#summary li")
    assert tab.numbers("#source .lit")
