import json
import os
import random
import shutil
from importlib.resources import files

import pytest

import sumtrace
from sumtrace.reporting.saving import saving
from sumtrace.types.base import Estimate
from sumtrace.types.points import Covered, ErrorDetails, KindDetails, Omission, Quote
from sumtrace.verbs.audit.decision.result import Advice
from sumtrace.verbs.saved import load_run

HOSTILE = "</script><script>window.hit=1</script><img src=x onerror=window.hit=1><!--"
NAME = "=1+1 $a_b$ 100% \\x {s} | \x1b[31m \u202e fill: #0072b2 " + HOSTILE + "模型"
INVENTED = "Quantum chromodynamics explains how gluons bind protons inside atomic nuclei."

_WORDS = (
    "baker plumber courier florist tailor welder dentist sailor grocer potter farmer jeweller",
    "sold painted loaded borrowed counted polished ordered mended stacked weighed wrapped hid",
    "ladders kettles barrels carpets lanterns saddles mirrors anchors baskets helmets drums tents",
    "harbour orchard cellar market chapel quarry meadow tunnel bridge garage castle airport",
)


def statements(seed, count):
    """Sentences that have hardly a word in common, twelve at a time."""
    draw, made = random.Random(seed), []
    while len(made) < count:
        columns = [draw.sample(words.split(), 12) for words in _WORDS]
        for who, did, what, where in zip(*columns, strict=True):
            made.append(f"The {who} {did} {20 + len(made)} {what} near the {where}.")
    return made[:count]


def call(number):
    """Cleo speaks once, in the middle. `front` stops before that, and `fibber` makes things up."""
    said = statements(number, 9)
    speakers = "Abel Bree Abel Bree Cleo Abel Bree Abel Bree"
    whole = " ".join(said[::4])
    return {
        "id": f"call-{number}",
        "team": ("north", "south", "south")[number % 3],
        "document": "\n".join(map("{}: {}".format, speakers.split(), said)),
        "key_points": said[::4],
        "reference": None if number == 3 else whole,
        "summaries": {
            "front": " ".join(said[:2]) + " Cleo agreed." * (number == 2),
            "fibber": f"{said[0].replace('20', '777')} {INVENTED} {said[8]}" * (number != 5),
            "whole": whole,
        },
    }


@pytest.fixture(scope="session")
def calls():
    return [call(number) for number in range(24)]


@pytest.fixture(scope="session")
def audited(calls, tmp_path_factory):
    """The calls' saved run. call-3 has no reference, and in call-5 fibber says nothing."""
    corpus = tmp_path_factory.mktemp("calls") / "my calls.jsonl"
    corpus.write_text("\n".join(map(json.dumps, calls)))
    folder, by = corpus.with_name("run"), sumtrace.Comparison(by=("team",))
    sumtrace.audit(corpus, ["tail-3"], comparison=by, out=folder, cache=False)
    return folder


def changed(record, **fields):
    return record.model_copy(update=fields)


def _as_read(document, read):
    """`front` drops an amount and a commitment. Where it was read, `fibber` makes two errors."""
    summaries = {
        name: changed(
            each,
            omissions=(),
            sentences=tuple(
                changed(s, faithful=None, contradicted_by=None) for s in each.sentences
            ),
        )
        for name, each in document.summaries.items()
    }
    dropped = Omission(source=8, kind="amount"), Omission(source=6, kind="commitment")
    summaries["front"] = changed(summaries["front"], omissions=dropped)
    if read and (fibber := summaries.get("fibber")):
        false, invented, true = fibber.sentences
        summaries["fibber"] = changed(
            fibber,
            sentences=(
                changed(false, faithful=False, contradicted_by=0),
                changed(invented, faithful=False),
                changed(true, faithful=True),
            ),
            covered=(Covered(probability=0, covered=False, contradicted=True), *fibber.covered[1:]),
        )
    *own, fact = (changed(point, kind=None) for point in document.points)
    points = (*own, changed(fact, kind="amount", origin="facts"))
    return changed(document, summaries=summaries, points=points, read=read)


@pytest.fixture(scope="session")
def judged(audited):
    """That run with set judgements, so that no test rests on a model. Four calls are read."""
    run = load_run(audited)
    documents = [_as_read(each, number < 4) for number, each in enumerate(run.documents())]
    first, second = documents[:2]
    line = "Give every amount, with its unit."

    def measured(name, system):
        errs, drops = name == "fibber", name == "front"
        share = Estimate(value=0.08, low=0.02, high=0.2)
        most = Estimate(value=0.92, low=0.8, high=0.98)
        counts = {"flagged": 4 * errs, "contradicted": 4 * errs, "unbacked": 4 * errs}
        details = KindDetails(documents=24, points=48, missed=24 * drops, prompt_line=line)
        return changed(
            system,
            error_rate=most if errs else Estimate(value=0, low=0, high=0.123),
            errors=ErrorDetails(
                summaries=4, sentences=12, false_alarms=0.05, sentence_rate=share, **counts
            ),
            kinds=dict.fromkeys(("commitment", "amount"), share if drops else most),
            kind_details=dict.fromkeys(("commitment", "amount"), details),
            dropped=("commitment", "amount") * drops,
        )

    false, invented, _ = first.summaries["fibber"].sentences
    advice = {
        "whole": Advice(action="ship", finding="Nothing is wrong.", step="Gate it."),
        "fibber": Advice(
            action="drop",
            finding="Most of its summaries have an error.",
            step="Drop it.",
            examples=(
                Quote(id=first.id, text=false.text, against=first.source[0].text, sentence=0),
                Quote(id=first.id, text=invented.text, sentence=1),
            ),
        ),
        "front": Advice(
            action="add line",
            finding="It keeps 8% of amounts.",
            step="Add this line to its prompt.",
            kind="amount",
            prompt_line=line,
            examples=(
                Quote(id=first.id, text=first.points[2].text, source=8),
                Quote(id=second.id, text=second.source[6].text, source=6),
            ),
        ),
        "tail-3": Advice(action="balance", finding="It loses the start.", step="Balance it."),
    }
    folder = audited.with_name("judged")
    with saving(folder, overwrite=False) as saver:
        saver.add(documents)
        saver.finish(
            changed(
                run.result,
                out=str(folder),
                read=4,
                answer="winner",
                winner="whole",
                recommendation="Ship whole. It makes no more errors than any, and covers the most.",
                systems={name: measured(name, each) for name, each in run.result.systems.items()},
                advice=advice,
            )
        )
    return folder


@pytest.fixture(scope="session")
def swapped(calls, tmp_path_factory):
    folder = tmp_path_factory.mktemp("swapped")
    sumtrace.swap(calls[:6], ["lead-2", "tail-2"], out=folder, cache=False)
    return folder


@pytest.fixture(scope="session")
def lengthy(tmp_path_factory):
    """One row of two sources with headings, of which the summaries use a few sentences."""
    said = [f"Entry {n} covers the lot{n}a and lot{n}b sales." for n in range(160)]
    parts = [
        "\n\n".join(f"# {title}\n\n{' '.join(said[at : at + 40])}" for title, at in sections)
        for sections in ([("Opening", 0), ("Budget", 40)], [("Staff", 80), ("Close", 120)])
    ]
    names = [f"a-vendor/a-model-with-a-very-long-name-instruct-{n}" for n in ("v1", "v2")]
    summary = f"{said[2]} Entry 10 covers the rest, and {said[150]}"
    row = {"documents": parts, "summaries": dict(zip(names, (summary, said[90]), strict=True))}
    folder = tmp_path_factory.mktemp("lengthy")
    sumtrace.audit([row], out=folder, cache=False)
    return folder


@pytest.fixture(scope="session")
def hostile(tmp_path_factory):
    """A saved run with markup, a formula and control codes wherever a user can write."""
    source = [f"The gate shut. {HOSTILE}", "Rain fell on the quay all night.", "A dog ran home."]
    rows = [
        {
            "id": f"{NAME}&doc=#{number}",
            "document_sentences": source,
            "reference": source[1:],
            "key_points": [source[2], f"=1+1 {HOSTILE}"],
            "summaries": {NAME: source[:1] if number else ""},
            NAME: f"{NAME}{number % 2}",
        }
        for number in range(4)
    ]
    folder = tmp_path_factory.mktemp("hostile")
    by = sumtrace.Comparison(by=(NAME,))
    sumtrace.audit(rows, method="bigram", comparison=by, out=folder, cache=False)
    return folder, NAME, source


@pytest.fixture(scope="session")
def browser():
    """One Chromium for all the tests."""
    webdriver = pytest.importorskip("selenium.webdriver")
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not chromium or not driver:
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync window-size=1280,900"
    flags += " disable-ipc-flooding-protection"  # a test clicks hundreds of times in a second
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # it will not start as root otherwise
        flags += " no-sandbox"
    for flag in flags.split():
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as opened:
        opened.set_script_timeout(300)  # axe takes many times longer on a busy machine
        yield opened


class Tab:
    def __init__(self, browser):
        from selenium.webdriver import ActionChains

        self.browser, self.opened = browser, set()
        self.actions = lambda: ActionChains(browser, duration=0)
        self.run, self.send = browser.execute_script, browser.execute_cdp_cmd

    def open(self, path, fragment=""):
        path = path / "report.html" if path.is_dir() else path
        self.opened.add(path.as_uri())
        self.browser.get("about:blank")
        self.send("Page.resetNavigationHistory", {})  # a full one loses the steps that Back needs
        self.browser.get(path.as_uri() + fragment)

    def find(self, selector):
        """The first match, scrolled clear of the header."""
        found = self.browser.find_element("css selector", selector)
        self.run("arguments[0].scrollIntoView({block: 'nearest'})", found)
        return found

    def each(self, selector, expression="e.textContent"):
        script = f"return [...document.querySelectorAll(arguments[0])].map(e => {expression})"
        return self.run(script, selector)

    def text(self, selector):
        (text,) = self.each(selector)
        return text

    def numbers(self, selector):
        return self.each(selector, "Number(e.dataset.at)")

    def point(self, selector):
        self.actions().move_to_element(self.find(selector)).perform()

    def press(self, *keys):
        self.actions().send_keys(*keys).perform()

    def choose(self, **choices):
        for name, value in choices.items():
            self.find(f'#{name} [value="{value}"]').click()

    def emulate(self, width=1280, height=900, scheme="light", media=""):
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.send("Emulation.setDeviceMetricsOverride", screen)
        theme = {"name": "prefers-color-scheme", "value": scheme}
        self.send("Emulation.setEmulatedMedia", {"media": media, "features": [theme]})

    def requests(self):
        events = (json.loads(e["message"])["message"] for e in self.browser.get_log("performance"))
        sent = (e["params"] for e in events if e["method"] == "Network.requestWillBeSent")
        return {each["request"]["url"] for each in sent if each["documentURL"].startswith("file")}


@pytest.fixture
def tab(browser):
    """A page in Chromium. Every test that uses it also fails on a request or a console message."""
    tab = Tab(browser)
    tab.emulate()
    yield tab
    browser.switch_to.default_content()
    requests, messages = tab.requests(), browser.get_log("browser")
    assert {url for url in requests if not url.startswith(("data:", "blob:"))} == tab.opened
    assert messages == []


@pytest.fixture(scope="session")
def keys():
    return pytest.importorskip("selenium.webdriver").Keys


@pytest.fixture(scope="session")
def axe():
    """axe-core's script."""
    return (files(pytest.importorskip("axe_playwright_python")) / "axe.min.js").read_text("utf-8")
