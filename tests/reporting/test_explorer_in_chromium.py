"""The explorer: linking, filters, long sources and the address."""

from urllib.parse import parse_qsl, urlsplit

import pytest

import sumtrace
from sumtrace.types.points import Omission
from sumtrace.verbs.saved import load_run

_IN_VIEW = """(() => {
  const [item, pane] = [e, e.closest('.pane')].map((each) => each.getBoundingClientRect());
  return item.height > 0 && item.top >= pane.top && item.bottom <= pane.bottom + 1;
})()"""


def in_view(tab, selector):
    return tab.each(selector, _IN_VIEW) == [True]


def address(tab):
    return dict(parse_qsl(urlsplit(tab.browser.current_url).fragment))


def on_screen(tab):
    controls = tab.each(".controls :is(select, input)", "[e.id, e.value]")
    return {"doc": tab.text("#title")} | {name: value for name, value in controls if value}


def test_the_mouse_links_both_ways_with_phrases_and_a_click_holds(tab, audited):
    tab.open(audited, "#doc=call-0&system=whole")
    tab.point('#summary [data-at="1"]')
    assert tab.numbers("#source .lit") == [4]
    assert set(tab.numbers("#strips .lit")) == {4}
    assert tab.text("#source .phrase.on") in tab.text("#summary .phrase.on")
    tab.point('#source [data-at="8"]')
    assert tab.numbers("#summary .lit") == [2]
    tab.point("#title")
    assert tab.each("#viewer .lit, #viewer .on") == []
    tab.find('#summary [data-at="0"]').click()
    tab.point('#summary [data-at="2"]')
    assert tab.numbers("#source .lit") == [0]


def test_the_keyboard_links_and_a_held_highlight_survives_tab(tab, audited, keys):
    tab.open(audited, "#doc=call-0&system=whole")
    tab.run("document.querySelector('.strip:last-child button').focus()")
    tab.press(keys.TAB, keys.DOWN)
    assert (tab.numbers("#summary .lit"), tab.numbers("#source .lit")) == ([1], [4])
    tab.press(keys.ENTER)
    tab.run("document.querySelector('#print-all').focus()")
    tab.press(keys.TAB, keys.DOWN)
    assert tab.numbers("#source :focus") == [1]
    assert tab.numbers("#source .lit") == [4]
    tab.press(keys.ESCAPE, keys.END)
    assert tab.numbers("#summary .lit") == [2]


def test_the_keyboard_picks_a_document_and_the_system_stays(tab, audited, keys):
    tab.open(audited, "#system=fibber")
    tab.run("document.querySelector('#search').focus()")
    tab.press(keys.TAB, keys.DOWN, keys.DOWN, keys.ENTER)
    assert tab.each("#title") == tab.each("#documents bdi")[2:3]
    tab.choose(sort="file", filter="missed")
    assert tab.text("#summary h4") == "fibber"


def test_sentences_with_no_source_are_listed_with_their_nearest_candidates(tab, audited):
    tab.open(audited, "#system=fibber&filter=unsupported&doc=call-0")
    assert set(tab.each("#documents small")) == {tab.text("#summary .unsupported .text")}
    (document,) = load_run(audited).documents([0])
    nearest = [each.index for each in document.summaries["fibber"].sentences[1].candidates]
    assert tab.each(".candidate bdi") == [document.source[at].text for at in nearest]
    assert tab.numbers("#source .near") == sorted(nearest)
    assert tab.text("#summary .unmatched").startswith("777")


def test_a_speaker_who_is_named_is_not_left_out(tab, audited):
    tab.open(audited)
    tab.choose(system="front", filter="speaker:(says least)")
    assert tab.text("#count") == "23 of 24 documents"
    assert "call-2" not in tab.each("#documents bdi")
    assert (tab.text("#summary .left-out bdi"), tab.numbers("#source .lit")) == ("Cleo", [4])
    (rate,) = tab.each('td [href$="front&filter=speaker%3ACleo"]', "e.parentNode.textContent")
    assert rate.startswith(f"{23 / 24:.1%} [")


def test_groups_skips_and_a_document_with_no_baseline(tab, audited):
    tab.open(audited, "#system=front&sort=file")
    tab.choose(group="team: north")
    assert tab.each("#documents bdi") == [f"call-{n}" for n in range(0, 24, 3)]
    assert [bool(shift) for shift in tab.each("#documents .figure")[:3]] == [True, False, True]
    tab.find("#documents button:nth-child(2)").click()
    assert set(tab.each("#strips .figure")) == {""}
    tab.choose(group="", system="fibber", filter="skipped")
    assert tab.each("#documents bdi") == ["call-5"]
    assert tab.text("#summary .note").startswith("Skipped: ")


def test_two_systems_stand_side_by_side(tab, audited):
    tab.open(audited, "#doc=call-0&system=front")
    tab.choose(versus="whole")
    left, right = tab.each(".summary", "e.getBoundingClientRect().toJSON()")
    assert left["top"] == right["top"] and left["right"] <= right["left"]
    assert tab.each('#points [data-at="1"] :is(.flag, .kept)') == [
        "✗ Missed by front",
        "✓ Covered by whole",
    ]
    tab.point('#source [data-at="0"]')
    assert tab.numbers("#summary .lit") == tab.numbers("#other-summary .lit") == [0]


def test_a_summary_its_key_points_and_its_source_show_at_once(tab, judged):
    tab.open(judged, "#doc=call-0&system=front")
    boxes = tab.each("#summary, #points, #source-side", "e.getBoundingClientRect().toJSON()")
    assert len({box["top"] for box in boxes}) == 1 and boxes[0]["top"] < 600
    assert tab.each("#points .origin") == ["your own key point"] * 2 + [
        "amount · a fact of the source"
    ]
    tab.point('#source [data-at="8"]')
    assert tab.numbers("#points .lit") == [2]


def test_errors_are_listed_and_stand_beside_what_contradicts_them(tab, judged):
    tab.open(judged, "#system=fibber")
    assert tab.text("#read") == "4 were read for meaning, and are marked."
    tab.choose(filter="contradicted")
    assert tab.text("#count") == "4 sentences in 4 of 24 documents"
    assert (tab.text("#read"), len(tab.each("#documents .tag"))) == (
        "All were read for meaning.",
        4,
    )
    assert "777" in tab.text("#summary .lit .text")
    assert tab.text("#summary .lit .against bdi") == tab.text("#source .lit .text")
    assert tab.text('#points [data-at="0"] .flag') == "✗ Contradicted"
    tab.choose(filter="unbacked")
    assert tab.each("#summary .lit .flag")[0] == "✗ Not backed by the source"
    assert tab.numbers("#summary .unfaithful") == [0, 1]


def test_dropped_facts_are_listed_by_kind_and_each_shows_once(tab, judged):
    tab.open(judged, "#system=front")
    tab.choose(filter="kind:commitment")
    assert tab.text("#points .lit .flag") == "✗ Dropped: commitment"
    assert tab.numbers("#source .lit") == tab.numbers("#points .omission") == [6]
    assert tab.each("#documents small")[0] == tab.text("#source .lit .text")
    tab.choose(filter="kind:amount")
    assert tab.numbers("#points .point.lit") == [2]


def test_no_sections_found_is_not_none_left_out(tab, audited):
    tab.open(audited, "#system=whole&filter=section")
    assert tab.text("#nothing").startswith("No sections were found")
    tab.open(audited, "#system=tail-3&filter=skipped")
    assert tab.text("#nothing") == "No document here fits these choices."


def test_escape_lets_go_wherever_the_focus_is(tab, audited, keys):
    tab.open(audited, "#doc=call-0&system=whole")
    tab.find(".chosen .track").click()
    assert tab.each(".held")
    tab.press(keys.ESCAPE)
    assert tab.each(".held, #viewer .lit") == []


def test_the_link_to_a_view_is_copied(tab, audited):
    tab.open(audited, "#doc=call-7&system=front")
    tab.run("navigator.clipboard.writeText = async (text) => (window.copied = text)")
    tab.find("#link").click()
    assert tab.run("return window.copied") == tab.browser.current_url
    assert (address(tab)["doc"], tab.text("#link")) == ("call-7", "Copied")


def test_pointing_shows_a_folded_sentence_only_for_the_while(tab, lengthy):
    tab.open(lengthy)
    folded = tab.numbers("#source [hidden]")
    tab.point("#summary .left-out:nth-child(2)")
    tab.point("#summary .sentence")
    assert tab.numbers("#source [hidden]") == folded
    source = [f"Entry {n} covers the lot{n}a sale." for n in range(60)]
    result = sumtrace.trace(source, "Quarks bind inside the sale.", cache=False)
    tab.open(sumtrace.report(result, lengthy / "trace.html").page)
    assert len(tab.each("#source [hidden]")) > 50
    tab.point("#summary .text")
    assert tab.each("#source .near", "e.checkVisibility()") == [True] * 3
    tab.point("h1")
    assert len(tab.each("#source [hidden]")) > 50 and tab.each("#source .fold")


def test_a_swap_shows_one_summary_in_both_orders(tab, swapped):
    tab.open(swapped, "#explorer")
    assert tab.each(".summary h4") == ["lead-2, source 1 first", "lead-2, source 2 first"]
    left, right = tab.each(".summary", "e.getBoundingClientRect().toJSON()")
    assert left["top"] == right["top"] and left["right"] <= right["left"]
    assert tab.numbers("#source .used") == [0, 1, 9, 10]
    assert tab.each("#documents .figure") == ["+100.0%"] * 3
    tab.choose(system="tail-2, source 2 first")
    assert tab.each(".summary h4") == ["tail-2, source 2 first", "tail-2, source 1 first"]
    tab.point("#summary .sentence")
    assert tab.numbers("#source .lit") == [7]


def test_a_trace_marks_errors_searches_links_and_shows_no_markdown(tab, tmp_path):
    filler = " ".join(f"Entry {n} covers the lot{n}a sale." for n in range(60))
    source = f"The **gate** shut at noon. {filler} Rain flooded 12 houses. Ada will pay $40."
    summary = "- **Weather:** rain flooded [40 houses](http://x.invalid).\n- The *gate* opened."
    result = sumtrace.trace(source, summary, cache=False)
    false = {"faithful": False, "contradicted_by": 0}
    sentences = result.summary[0], result.summary[1].model_copy(update=false)
    dropped = Omission(source=62, kind="amount", text="Ada will pay $40.")
    result = result.model_copy(update={"summary": sentences, "omissions": (dropped,)})
    tab.open(sumtrace.report(result, tmp_path / "trace.html").page)
    assert tab.text("h1").startswith("The source contradicts ")
    assert tab.each("#summary .text") == ["Weather: rain flooded 40 houses.", "The gate opened."]
    assert "".join(tab.each("#summary .unmatched")).startswith("40")
    assert tab.text('#summary [data-at="1"] .against bdi') == "The gate shut at noon."
    tab.find("#table-omissions a").click()
    assert (tab.text("#points .held .text"), tab.numbers("#source .lit")) == (dropped.text, [62])
    tab.find("#table-unused a").click()
    assert in_view(tab, "#source .held") and tab.numbers("#source .held") == [1]
    tab.find("#search").send_keys("lot33a")
    assert in_view(tab, "#source .match") and tab.text("#found") == "Found in 1 sentence"


def test_a_long_source_shows_its_structure_and_folds_what_is_unused(tab, lengthy):
    tab.open(lengthy)
    titles = ["Source 1 of 2", "Opening", "Budget", "Source 2 of 2", "Staff", "Close"]
    assert (
        tab.each("#source :is(.part, .heading)", "(e.querySelector('.text') ?? e).textContent")
        == titles
    )
    assert tab.each("#summary .left-out bdi") == ["Budget", "Staff"]
    (folded,) = tab.each("#source .heading:nth-child(2 of .heading) + .fold")
    assert folded.startswith("40 sentences not used") and "Entry 40 covers" in folded
    assert tab.text("#documents .opening").startswith("Opening Entry 0 covers")
    assert len(tab.each("#source .sentence:not([hidden])")) < 20
    tab.find("#unfold").click()
    assert tab.each("#source [hidden], #source .fold") == []


def test_pointing_numbers_and_strips_go_to_their_place(tab, lengthy):
    tab.open(lengthy)
    tab.find("#unfold").click()
    (document,) = load_run(lengthy).documents()
    fused = next(iter(document.summaries.values())).sentences[1]
    _, best = max(zip(fused.scores, fused.sources, strict=True))
    assert best > 140
    tab.point('#summary .sentence[data-at="1"]')
    assert in_view(tab, f'#source [data-at="{best}"]')
    tab.find('#summary .jump[data-source="3"]').click()
    assert in_view(tab, '#source [data-at="3"]')
    tab.open(lengthy)
    track = tab.find(".chosen .track")
    tab.actions().move_to_element_with_offset(track, -track.size["width"] // 8, 0).click().perform()
    assert tab.numbers("#source .lit") == pytest.approx([61], abs=2)
    assert in_view(tab, "#source .lit")


def test_the_address_holds_the_screen_through_reload_and_back(tab, audited):
    tab.open(audited)
    seen = [on_screen(tab)]
    steps = {"system": "front", "filter": "missed-last", "sort": "later", "versus": "whole"}
    for name, value in steps.items():
        tab.choose(**{name: value})
        seen.append(on_screen(tab))
        assert address(tab) == seen[-1]
    tab.find("#search").send_keys("call-1")
    seen.append(on_screen(tab))
    tab.find("#documents button:nth-child(3)").click()
    last = on_screen(tab)
    assert address(tab) == last == steps | {"search": "call-1", "doc": last["doc"]} != seen[-1]
    tab.browser.refresh()
    assert on_screen(tab) == last
    for earlier in reversed(seen):
        tab.browser.back()
        assert on_screen(tab) == earlier


def test_a_link_to_a_part_keeps_the_explorer_as_it_is(tab, audited):
    tab.open(audited, "#doc=call-7&system=front")
    before = on_screen(tab)
    tab.find('nav [href="#details"]').click()
    tab.browser.refresh()
    assert on_screen(tab) == before
    tab.open(audited, "#shift")
    assert tab.each("#table-shifts", "e.checkVisibility()") == [True]


@pytest.mark.parametrize("choice", ["doc", "system", "versus", "filter", "group", "sort"])
def test_a_link_to_something_missing_says_so(tab, audited, choice):
    tab.open(audited, f"#{choice}=absent")
    assert "“absent”" in tab.find("#missing").text
    assert tab.each("#source li")
    tab.choose(sort="file")
    assert tab.text("#missing") == ""


def test_a_search_shows_its_match_in_the_system_that_has_it(tab, audited, lengthy):
    tab.open(audited, "#system=whole")
    tab.find("#search").send_keys("cleo  AGREED")
    assert tab.each("#documents bdi") == ["call-2"]
    assert tab.each(".summary h4") == ["whole", "front"]
    assert "".join(tab.each("#other-summary .match")) == "Cleo agreed"
    tab.press("zzz")
    assert tab.text("#count") == "0 of 24 documents"
    assert tab.each("#viewer, #nothing", "e.checkVisibility()") == [True, False]
    tab.open(lengthy, "#search=lot66b")
    assert in_view(tab, "#source .match")


def test_users_text_stays_text_and_its_link_works(tab, hostile):
    folder, name, source = hostile
    tab.open(folder, "#sort=file")
    tab.find("#documents button:nth-child(3)").click()
    tab.open(folder, tab.each("#link", "e.hash")[0])
    assert tab.text("#title") == f"{name}&doc=#2"
    assert tab.each("#source .text") == source
    assert tab.text("#where .name").endswith(name[name.index("fill") :])
    tab.find('#table-ranking a[href*="system"]').click()
    assert (tab.text("#missing"), tab.text("#summary h4")) == ("", name)
    tab.find("#start-labelling").click()
    assert tab.each("img") == []
    assert len(tab.each("script:not([type])")) == 1
    assert tab.run("return window.hit") is None


def test_a_trace_shows_the_same_marks_in_a_file_and_in_a_notebook(tab, tmp_path):
    source = "The gate shut at noon. 🐕🐕 Rain flooded 12 houses on the quay."
    result = sumtrace.trace(source, "🌧 Rain flooded 40 houses on the quay.", cache=False)
    weakened = result.summary[0].model_copy(update={"weak": True})
    result = result.model_copy(update={"summary": (weakened,)})
    sumtrace.report(result, tmp_path / "t.html")
    cell = f'<meta charset="utf-8">{result._repr_html_()}'
    (tmp_path / "cell.html").write_text(cell, encoding="utf-8")
    for name in ("t.html", "cell.html"):
        tab.open(tmp_path / name)
        if name == "cell.html":
            tab.browser.switch_to.frame(0)
        tab.find("#summary .text").click()
        assert tab.text("h1").endswith("1 detail is not in the source")
        assert "".join(tab.each("#summary .unmatched")) == weakened.unmatched[0].text
        assert tab.each("#source .on") == [
            source[span.source_start : span.source_end] for span in weakened.spans
        ]
        assert tab.each("#summary .weak .links") == ["Weak match: 1", "Also near: 0"]
