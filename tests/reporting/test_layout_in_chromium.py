"""Paper, phones, themes and accessibility."""

import base64
import io

import pytest

import sumtrace

# What Chromium's default margins leave of each sheet, in CSS pixels.
PAPERS = {"A4": 717, "Letter": 739}


def printed(tab):
    pypdf = pytest.importorskip("pypdf")
    data = tab.send("Page.printToPDF", {"paperWidth": 8.27, "paperHeight": 11.69})["data"]
    pages = pypdf.PdfReader(io.BytesIO(base64.b64decode(data))).pages
    return ["".join(page.extract_text().split()) for page in pages]


@pytest.mark.parametrize("paper", PAPERS)
def test_every_table_is_whole_on_paper(tab, judged, lengthy, paper):
    tab.emulate(PAPERS[paper], media="print")
    for folder in (judged, lengthy):
        tab.open(folder)
        assert all(tab.each("table", "e.checkVisibility()"))
        assert max(tab.each("th, td, svg", "e.getBoundingClientRect().right")) <= PAPERS[paper]
        assert set(tab.each("td", "e.scrollWidth - e.clientWidth")) == {0}


def test_print_opens_what_is_folded_and_keeps_headings_with_their_figures(tab, audited):
    tab.open(audited)
    pages = printed(tab)
    assert any("Wasserstein" in page for page in pages)
    for title, inside in [("Howmuchcomesfromeachthird", "Lastthird"), ("Shiftbyteam", "south")]:
        (page,) = (page for page in pages if title in page)
        assert inside in page[page.index(title) :]
    assert not any(tab.each("details", "e.open"))


def test_print_holds_a_whole_source_only_when_asked(tab, audited, tmp_path):
    source = [f"Entry {n} covers the lot{n}a sale." for n in range(150)]
    result = sumtrace.trace(source, source[70], method="bigram", cache=False)
    tab.open(sumtrace.report(result, tmp_path / "trace.html").page)
    assert len(tab.each("#source [hidden]")) > 100
    text = "".join(printed(tab))
    assert "lot70a" in text and sum(f"lot{n}a" in text for n in range(150)) < 20
    tab.find("#print-all").click()
    text = "".join(printed(tab))
    assert [n for n in range(150) if f"lot{n}a" not in text] == []
    tab.emulate(717, media="print")
    tab.open(audited, "#doc=call-0&system=front")
    assert sum(tab.each("#source .sentence", "e.checkVisibility()")) < 9


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_phone_fits_the_page_and_the_charts_follow_the_theme(tab, judged, hostile, scheme):
    tab.emulate(360, 740, scheme)
    for folder in (judged, hostile[0]):
        tab.open(folder, "#item=1")
        tab.each("details", "e.open = true")
        assert tab.each("html", "e.scrollWidth - e.clientWidth") == [0]
        inks = set(tab.each("svg text:not(a text)", "getComputedStyle(e).fill"))
        assert inks == set(tab.each("h1, .lede", "getComputedStyle(e).color"))


def test_on_a_phone_just_the_wide_tables_say_that_they_scroll(tab, audited):
    tab.emulate(360, 740)
    tab.open(audited)
    tab.each("details", "e.open = true")
    tab.browser.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")
    wide = tab.each(".scroll", "e.scrollWidth > e.clientWidth + 1")
    assert tab.each(".more", "e.checkVisibility()") == wide
    assert any(wide) and not wide[0]


def test_names_that_differ_at_the_end_stay_distinct(tab, lengthy):
    tab.emulate(360, 740)
    tab.open(lengthy)
    names = ".strip button, .panel-title bdi, .finding .name, #table-ranking td"
    assert not any(tab.each(names, "e.scrollWidth > e.clientWidth"))
    drawn = [text for text in tab.each("#figure-thirds text") if "…" in text]
    assert {text[-2:] for text in drawn} == {"v1", "v2"}


# The words of each element that lie on two lines. A name may break after its punctuation.
_BROKEN = """(() => {
  const [found, walker] = [[], document.createTreeWalker(e, NodeFilter.SHOW_TEXT)];
  for (let node; (node = walker.nextNode()); ) {
    for (const word of node.data.matchAll(e.closest("code") ? /\\S+/g : /\\w+/g)) {
      const range = new Range();
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      if (range.getClientRects().length > 1 && word[0].length < 35) found.push(word[0]);
    }
  }
  return found;
})()"""


@pytest.mark.parametrize("width", [1280, 900, 360])
def test_names_and_commands_do_not_break_inside_a_word(tab, judged, lengthy, width):
    tab.emulate(width)
    for folder in judged, lengthy:
        tab.open(folder)
        tab.each("details", "e.open = true")
        broken = tab.each("code, .name, td bdi, .strip button, .panel-title, h1, h4", _BROKEN)
        assert len(broken) > 20 and [words for words in broken if words] == []


def test_focus_is_drawn_clear_of_the_digits(tab, judged, keys):
    tab.open(judged, "#doc=call-0&system=whole")
    tab.press(keys.TAB)
    clearance = """(() => {
      e.focus();
      const { outlineOffset, outlineStyle, paddingLeft } = getComputedStyle(e);
      return outlineStyle === "none" ? -1 : parseFloat(outlineOffset) + parseFloat(paddingLeft);
    })()"""
    assert min(tab.each("#table-ranking a, #summary .jump, #figure-losses svg a", clearance)) > 0


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (1280, "dark"), (360, "light")])
def test_axe_finds_nothing_serious(tab, judged, lengthy, swapped, axe, width, scheme):
    tab.emulate(width, scheme=scheme)
    views = [(judged, "#system=fibber&versus=front&filter=errors&search=near&item=1")]
    for folder, fragment in [*views, (lengthy, ""), (swapped, "")]:
        tab.open(folder, fragment)
        tab.each("details:is(#position, #coverage, #whole)", "e.open = true")
        tab.run(axe)
        found = tab.browser.execute_async_script(
            "axe.run({preload: false, resultTypes: ['violations']}).then(arguments[0])"
        )
        assert len(found["passes"]) > 20
        assert [
            (each["id"], [node["html"] for node in each["nodes"]][:3])
            for each in found["violations"]
            if each["impact"] in ("serious", "critical")
        ] == []
