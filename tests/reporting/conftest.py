import json
import os
import shutil
from importlib.resources import files

import pytest

import sumtrace

HOSTILE = "</script><script>window.hit=1</script><img src=x onerror=window.hit=1><!--"
NAME = "=1+1 $a_b$ 100% \\x {s} | \x1b[31m \u202e fill: #0072b2 " + HOSTILE + "模型"
INVENTED = "A famous violinist gave a concert on the moon."


@pytest.fixture(scope="session")
def sample_rows():
    lines = (files("sumtrace") / "samples/sample.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


@pytest.fixture(scope="session")
def audited(sample_rows, tmp_path_factory):
    """The samples' saved run. In the first row, well-read ends with a sentence from nowhere."""
    first = sample_rows[0]
    summaries = first["summaries"] | {"well-read": f"{first['summaries']['well-read']} {INVENTED}"}
    rows = [first | {"summaries": summaries}, *sample_rows[1:]]
    folder = tmp_path_factory.mktemp("audited")
    sumtrace.audit(rows, ["tail-3"], out=folder, cache=False)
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
    webdriver = pytest.importorskip("selenium.webdriver")
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not chromium or not driver:
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync window-size=1280,900"
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # it will not start as root otherwise
        flags += " no-sandbox"
    for flag in flags.split():
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as opened:
        yield opened
