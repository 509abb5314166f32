"""The page in a real Chromium. Every test also fails on a request or a console message."""

import json

import pytest

import sumtrace
from sumtrace.verbs.saved import load_run

webdriver = pytest.importorskip("selenium.webdriver")
Keys = webdriver.Keys


class Tab:
    def __init__(self, browser):
        self.browser, self.opened = browser, set()

    def open(self, path, fragment=""):
        self.opened.add(path.as_uri())
        self.browser.get("about:blank")
        self.browser.get(path.as_uri() + fragment)

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def each(self, selector, expression="e.textContent"):
        script = f"return [...document.querySelectorAll(arguments[0])].map(e => {expression})"
        return self.browser.execute_script(script, selector)

    def lit(self, pane):
        return self.each(f"#{pane} .lit", "Number(e.dataset.at)")

    def point(self, selector):
        target = self.find(selector)
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", target)
        webdriver.ActionChains(self.browser, duration=0).move_to_element(target).perform()

    def press(self, *keys):
        webdriver.ActionChains(self.browser, duration=0).send_keys(*keys).perform()

    def sort(self, value):
        self.find(f'#sort [value="{value}"]').click()

    def requests(self):
        events = (json.loads(e["message"])["message"] for e in self.browser.get_log("performance"))
        sent = (e["params"] for e in events if e["method"] == "Network.requestWillBeSent")
        return {each["request"]["url"] for each in sent if each["documentURL"].startswith("file")}


@pytest.fixture
def tab(browser):
    tab = Tab(browser)
    yield tab
    browser.switch_to.default_content()
    assert {url for url in tab.requests() if not url.startswith("data:")} == tab.opened
    assert browser.get_log("browser") == []


@pytest.fixture
def ferry(tab, audited):
    """The first document open at well-read, and that summary's sources as they were saved."""
    tab.open(audited / "report.html", "#doc=ferry&system=well-read")
    (document,) = load_run(audited).documents([0])
    return [list(sentence.sources) for sentence in document.summaries["well-read"].sentences]


def test_the_numbers_equal_the_json(tab, audited):
    tab.open(audited / "report.html")
    saved = json.loads((audited / "run.json").read_text())["result"]

    def table(name):
        header, *rows = tab.each(f"#table-{name} tr", "[...e.cells].map(c => c.textContent)")
        return {row[0]: dict(zip(header, row, strict=True)) for row in rows}

    def shown(estimate, form):
        return "{value:{0}} [{low:{0}}, {high:{0}}]".format(form, **estimate)

    positions, shifts = table("positions"), table("shifts")
    findings = dict(zip(tab.each(".finding h2"), tab.each(".finding"), strict=True))
    drawn = tab.each("#figure-shifts .panels > :first-child text")
    assert list(findings) == list(shifts) == list(saved["systems"])
    assert positions["reference"]["position"] == shown(saved["reference"]["position"], ".3f")
    for name, system in saved["systems"].items():
        assert positions[name]["position"] == shown(system["position"], ".3f")
        assert positions[name]["last third"].split()[0] == f"{system['thirds'][2]:.1%}"
        assert shifts[name]["shift"] == shown(system["shift"], "+.3f")
        assert shifts[name]["middle shift"] == shown(system["middle_shift"], "+.3f")
        assert shifts[name]["verdict"] == system["verdict"]
        assert system["explanation"] in findings[name]
        assert "{low:+.3f} and {high:+.3f}".format(**system["shift"]) in findings[name]
        assert drawn[drawn.index(name) + 1] == f"{system['shift']['value']:+.3f}"


def test_the_mouse_links_both_ways_and_a_click_holds(tab, ferry):
    tab.point('#summary [data-at="1"]')
    assert tab.lit("source") == ferry[1]
    assert set(tab.lit("strips")) == set(ferry[1])
    tab.point(f'#source [data-at="{ferry[2][0]}"]')
    assert tab.lit("summary") == [at for at, sources in enumerate(ferry) if ferry[2][0] in sources]
    tab.point("#title")
    assert tab.lit("summary") == tab.lit("source") == []
    tab.find('#summary [data-at="0"]').click()
    tab.point('#summary [data-at="2"]')
    assert tab.lit("source") == ferry[0]


def test_the_keyboard_links_both_ways(tab, ferry):
    tab.browser.execute_script("document.querySelector('.strip:last-child').focus()")
    tab.press(Keys.TAB, Keys.DOWN)
    assert (tab.lit("summary"), tab.lit("source")) == ([1], ferry[1])
    tab.press(Keys.TAB, *[Keys.DOWN] * ferry[2][0])
    assert tab.lit("source") == [ferry[2][0]]
    assert 2 in tab.lit("summary")


def test_the_keyboard_picks_a_document(tab, audited):
    tab.open(audited / "report.html")
    tab.browser.execute_script("document.querySelector('#sort').focus()")
    tab.press(Keys.TAB, Keys.DOWN, Keys.DOWN, Keys.ENTER)
    assert tab.each("#title") == tab.each("#documents bdi")[2:3]


def test_an_unsupported_sentence_stands_out_and_can_be_sorted_for(tab, ferry):
    assert tab.each("#summary .unsupported", "Number(e.dataset.at)") == [len(ferry) - 1]
    *usual, odd = tab.each("#summary li", "getComputedStyle(e).borderLeftColor")
    assert odd not in usual
    tab.sort("unsupported")
    assert tab.each("#summary .unsupported small") == ["No source found"]


def test_each_system_has_a_strip_that_opens_it(tab, ferry):
    assert tab.each(".strip bdi") == ["reference", "front-loader", "well-read", "tail-3"]
    assert tab.each(".strip:last-child i", "e.style.left") == ["70%", "80%", "90%"]
    tab.find(".strip:last-child").click()
    assert tab.each("#source .used", "Number(e.dataset.at)") == [7, 8, 9]
    assert tab.browser.current_url.endswith("#doc=ferry&system=tail-3")


def test_sorting_and_search(tab, audited):
    tab.open(audited / "report.html")
    run = load_run(audited)
    sizes = [abs(float(text)) for text in tab.each("#documents span")]
    assert sizes == pytest.approx(sorted(run.shifts(), reverse=True), abs=1e-3)
    tab.sort("of:well-read")
    largest = max(abs(document.summaries["well-read"].shift) for document in run.documents())
    assert abs(float(tab.each("#documents span")[0])) == pytest.approx(largest, abs=1e-3)
    tab.sort("file")
    assert tab.each("#documents bdi") == [document.id for document in run.documents()]
    tab.find("#search").send_keys("FOLDING rack")
    assert tab.each("#documents bdi") == tab.each("#title") == ["ferry"]
    assert tab.each("#source .found", "Number(e.dataset.at)") == [7]
    tab.press("zzz")
    assert tab.each("#count") == [f"0 of {run.traced} documents"]


def test_a_link_to_a_missing_document_says_so(tab, audited):
    tab.open(audited / "report.html", "#doc=absent")
    assert "does not hold the document absent" in tab.find("#count").text


def test_users_text_stays_text_and_its_link_works(tab, hostile):
    folder, name, source = hostile
    tab.open(folder / "report.html")
    tab.find("#documents button:nth-child(2)").click()
    (title,), (link,) = tab.each("#title"), tab.each("#link", "e.hash")
    tab.open(folder / "report.html", link)
    assert tab.each("#title") == [title] == [f"{name}&doc=#2"]
    assert tab.each("#source .text") == source
    assert tab.each(".finding h2")[0].endswith(name[name.index("fill") :])
    assert tab.each("img") == []
    assert len(tab.each("script:not([type])")) == 1
    assert tab.browser.execute_script("return window.hit") is None


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_phone_fits_the_page_and_the_charts_follow_the_theme(tab, audited, hostile, scheme):
    send = tab.browser.execute_cdp_cmd
    screen = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": False}
    send("Emulation.setDeviceMetricsOverride", screen)
    theme = {"name": "prefers-color-scheme", "value": scheme}
    send("Emulation.setEmulatedMedia", {"features": [theme]})
    try:
        for folder in (audited, hostile[0]):
            tab.open(folder / "report.html")
            assert tab.each("html", "e.scrollWidth - e.clientWidth") == [0]
            inks = set(tab.each("svg text", "getComputedStyle(e).fill"))
            assert inks == set(tab.each("h1, .lede", "getComputedStyle(e).color"))
    finally:
        send("Emulation.clearDeviceMetricsOverride", {})
        send("Emulation.setEmulatedMedia", {"features": []})


def test_trace_html_and_a_notebook_show_the_same_view(tab, cli, tmp_path):
    source, summary = ["The gate shut at noon.", "Rain fell on the quay."], "Rain fell on the quay."
    (tmp_path / "source.txt").write_text(" ".join(source))
    (tmp_path / "summary.txt").write_text(summary)
    files = [tmp_path / "source.txt", tmp_path / "summary.txt"]
    assert cli("trace", *files, "--method", "bigram", "--html", tmp_path / "t.html").exit_code == 0
    cell = sumtrace.trace(*files, method="bigram")._repr_html_()
    (tmp_path / "cell.html").write_text(f'<meta charset="utf-8">{cell}', encoding="utf-8")
    for name in ("t.html", "cell.html"):
        tab.open(tmp_path / name)
        if name == "cell.html":
            tab.browser.switch_to.frame(0)
        tab.find("#summary li").click()
        assert tab.each("#source .lit .text") == [summary]
