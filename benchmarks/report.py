"""A large run's report beside the demo's: size, time to make, and time to open in Chromium.

    python benchmarks/report.py DEMO_RUN LARGE_RUN

Each is a folder that --out saved. Needs selenium, chromium and chromedriver.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from selenium import webdriver

# From the start of navigation until a frame has been drawn after the load, with the explorer full.
_OPENED = """
const done = arguments[0];
window.drawn.then((time) => done(document.querySelector("#source li") && time));
"""
_MARK = """
window.drawn = new Promise((resolve) => addEventListener("load", () =>
  requestAnimationFrame(() => setTimeout(() => resolve(performance.now())))));
"""


# What the report adds to an audit, whose own imports are paid for by then.
_MAKE = """
import sys, time, pathlib, sumtrace.verbs.audit.run
from sumtrace.verbs.saved import load_run
run, start = load_run(sys.argv[1]), time.process_time()
from sumtrace.reporting.html import run_html
pathlib.Path(sys.argv[2]).write_text(run_html(run), encoding="utf-8")
print(time.process_time() - start)
"""


def chromium() -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or ""
    flags = ["headless", "disable-gpu", "disable-background-networking", "disable-component-update"]
    for flag in [*flags, "window-size=1280,900", *["no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(f"--{flag}")
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


def milliseconds_to_open(browser: webdriver.Chrome, page: Path) -> float:
    browser.get("about:blank")
    browser.get(page.as_uri())
    return float(browser.execute_async_script(_OPENED))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("demo", type=Path)
    parser.add_argument("large", type=Path)
    parser.add_argument("--repeats", type=int, default=9)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        pages = [Path(scratch, "demo.html"), Path(scratch, "large.html")]
        for folder, page in zip((given.demo, given.large), pages, strict=True):
            seconds = float(subprocess.check_output([sys.executable, "-c", _MAKE, folder, page]))
            print(f"{page.stem}: {page.stat().st_size / 1e6:.2f} MB, made in {seconds:.1f} core-s")
        with chromium() as browser:
            browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": _MARK})
            rounds = [
                [milliseconds_to_open(browser, page) for page in pages]
                for _ in range(given.repeats + 1)
            ][1:]  # the first also pays for the browser's start
    demo, large = map(statistics.median, zip(*rounds, strict=True))
    print(f"opens in {large:.0f} ms against the demo's {demo:.0f} ms: {large / demo:.2f} times")


if __name__ == "__main__":
    main()
