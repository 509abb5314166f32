"""The first screen says what the run found, and each of its figures leads to its examples."""

import json
import re

import pytest

import sumtrace


def table(tab, name):
    cells = "[...e.cells].map(c => c.textContent)"
    header, *rows = tab.each(f"#table-{name} tr:not(.questions)", cells)
    rows = [dict(zip(header, row, strict=True)) for row in rows]
    return {row["system"]: row for row in rows}


def cards(tab, section="#next-steps", part=""):
    text = f"e.querySelector('{part}')?.textContent" if part else "e.textContent"
    texts = tab.each(f"{section} .finding", text)
    return dict(zip(tab.each(f"{section} .name"), texts, strict=True))


def test_the_answer_comes_in_order_on_one_screen_and_the_statistics_are_folded(tab, judged):
    tab.open(judged)
    assert tab.text("h1") == sumtrace.load(judged).recommendation
    assert tab.text("h1 span").startswith("It makes")
    questions = ["Is it true?", "What is dropped?", "Is position the cause?"]
    assert tab.each(".questions th") == tab.each(".terms dt") == questions
    assert list(table(tab, "ranking")) == list(cards(tab)) == list(cards(tab, "#where"))
    assert next(iter(cards(tab))) == "whole"
    parts = ".caveats", "h1", "#table-ranking", ".terms", "#next-steps", "#where", "#details"
    tops = [tab.each(part, "e.getBoundingClientRect().top")[0] for part in parts]
    assert tops == sorted(tops)
    assert tab.each(".terms", "e.getBoundingClientRect().bottom")[0] < 900
    assert not any(tab.each("#details table", "e.checkVisibility()"))
    assert "about 45%" in tab.text(".terms")
    assert "read 4 of them" in tab.text(".lede")


def test_a_card_has_its_finding_its_examples_and_one_step(tab, judged):
    tab.open(judged)
    assert cards(tab, part=".verdict") == {
        "whole": "Ship it",
        "fibber": "Do not ship it",
        "front": "Add a line to its prompt",
        "tail-3": "Balance its input",
    }
    assert tab.each("#next-steps .finding", "e.querySelectorAll('.step').length") == [1] * 4
    assert cards(tab, part=".prompt-line q")["front"] == "Give every amount, with its unit."
    assert re.search("777 .* The source says: .* 20 ", " ".join(cards(tab)["fibber"].split()))
    assert "from the 4 documents read" in tab.text("#next-steps > .note")
    assert not re.search("shift|Inconclusive|label", tab.text("#next-steps .findings"))
    assert all(re.search("Draws|position", badge) for badge in tab.each("#where .verdict"))


def test_a_speaker_who_is_often_left_out_is_a_finding(tab, judged):
    tab.open(judged)
    assert "It says nothing of Cleo in 96% of the 24 documents" in cards(tab)["front"]
    assert "says nothing of Cleo" not in cards(tab)["whole"]
    tab.find('#next-steps [href$="front&filter=speaker%3ACleo"]').click()
    assert tab.text("#count") == "23 of 24 documents"


def test_the_numbers_equal_the_json_and_are_rates(tab, judged):
    tab.open(judged)
    saved = json.loads((judged / "run.json").read_text())["result"]

    def shown(estimate, form, words="{value:{0}} [{low:{0}}, {high:{0}}]"):
        return words.format(form, **estimate)

    ranking, positions, shifts = (table(tab, name) for name in ("ranking", "positions", "shifts"))
    findings = cards(tab, "#where")
    drawn = tab.each("#figure-shifts .panels > :first-child text")
    for name, system in saved["systems"].items():
        shift = f"{system['shift']['value']:+z.1%}"
        assert positions[name]["position"] == shown(system["position"], ".1%")
        assert shifts[name]["shift"] == shown(system["shift"], "+z.1%")
        assert drawn[drawn.index(name) + 1] == shift
        assert system["verdict"].endswith("middle") or f"The shift is {shift}" in findings[name]
        for column, estimate in [
            ("summaries with an error", system["error_rate"]),
            ("key points covered", system["coverage"]),
            ("amounts kept", system["kinds"]["amount"]),
        ]:
            assert ranking[name][column] == shown(
                estimate, ".0%", "{value:{0}} {low:{0}} to {high:{0}}"
            )
    assert (ranking["fibber"]["skipped"], ranking["whole"]["skipped"]) == ("4.2%", "")
    assert tab.each("#table-ranking mark") == ["8%", "8%", "92%"]


def test_totals_are_counted_where_documents_are_copies(tab, calls, tmp_path):
    wordy = calls[0] | {"summaries": {"fibber": calls[0]["summaries"]["fibber"]}}
    brief = calls[1] | {"summaries": {"fibber": calls[1]["key_points"][0]}}
    rows = [wordy | {"id": f"copy-{number}"} for number in range(5)] + [brief]
    sumtrace.audit(rows, out=tmp_path, cache=False)
    tab.open(tmp_path)
    row = table(tab, "summaries")["fibber"]
    assert (row["unsupported"], row["all sentences"]) == ("5", "16")


@pytest.mark.parametrize(
    ("link", "count"),
    [
        ('.caveats [href*="unsupported"]', "23 sentences in 23 of 24 documents"),
        ('#table-ranking [href$="front&filter=missed"]', "48 missed key points in 24 of 24"),
        ('#table-ranking [href$="fibber&filter=errors"]', "8 sentences in 4 of 24"),
        ('#table-ranking [href$="front&filter=kind%3Aamount"]', "24 dropped facts in 24 of 24"),
        ('#figure-losses [href$="fibber&filter=missed-last"] text', "1 missed key point in 1 of"),
    ],
)
def test_a_figure_leads_to_its_examples_and_back_leads_to_the_figure(tab, judged, link, count):
    tab.open(judged)
    figure = tab.find(link)
    scrolled = tab.run("return scrollY")
    figure.click()
    assert tab.text("#count").startswith(count)
    assert 0 < tab.each("#explorer", "e.getBoundingClientRect().top")[0] < 100
    tab.browser.back()
    assert tab.text("#count") == "24 documents"
    assert tab.run("return scrollY") == scrolled


def test_no_link_leads_to_an_empty_list_and_each_count_is_what_its_link_lists(tab, judged):
    tab.open(judged)
    follow = """
        return [...document.querySelectorAll('a[href*="system="]:not(#link)')].map((link) => {
          link.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
          const said = ["count", "missing"].map((id) => document.getElementById(id).textContent);
          return [link.getAttribute("href"), link.textContent, ...said];
        })"""
    links = tab.run(follow)
    assert len(links) > 80
    assert [link for link, _, count, missing in links if missing or count.startswith("0")] == []
    counts = [each for each in links if each[1].isdigit() and "fibber&filter" in each[0]]
    counts = [each for each in counts if not each[0].endswith("=missed")]  # set apart from its list
    assert len(counts) >= 4
    assert [link for link, text, count, _ in counts if count.split()[0] != text] == []
    assert table(tab, "ranking")["whole"]["summaries with an error"].startswith("0%")


def test_each_quote_opens_on_that_very_example(tab, judged):
    tab.open(judged)
    quotes = tab.each(".quote", "[e.hash, e.textContent]")
    assert len(quotes) == 6  # two of them are key points that tail-3 missed
    for link, words in quotes:
        tab.find(f'.quote[href="{link}"]').click()
        assert tab.text(".held .text") == words
        tab.browser.refresh()
        assert tab.text(".held .text") == words
    tab.open(judged, "#doc=call-0&system=front&show=quote-0")
    assert (tab.numbers("#points .held"), tab.numbers("#points .point.missed")) == ([2], [1, 2])
    assert tab.numbers("#source .lit") == [8]


def test_a_command_and_a_line_can_be_copied(tab, judged):
    tab.open(judged)
    for box, start in (".command", "sumtrace check "), (".prompt-line", "Give every"):
        tab.find(f"#next-steps {box} button").click()
        assert tab.run("return String(getSelection())") == tab.each(f"#next-steps {box} > *")[0]
        assert tab.run("return String(getSelection())").startswith(start)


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
    assert tab.each("#where figure", "e.id") == ["figure-density"]
    assert "They were not read for meaning" in tab.text(".lede")
    assert "This was not checked" in tab.text(".terms")
    assert tab.text("#read").startswith("No document was read")
    tab.point("#summary li")
    assert tab.numbers("#source .lit")
