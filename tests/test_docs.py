"""The manual's commands: `sh` blocks run, and a `console` block's flags exist."""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from sumtrace.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, *kinds):
    found = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.S | re.M)
    return [(kind, text.replace("\\\n", " ")) for kind, text in found if kind in kinds]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_works(page, samples, tmp_path, monkeypatch):
    shutil.copytree(samples, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    for _, text in blocks(page, "sh"):
        done = subprocess.run(["bash", "-ec", text], capture_output=True, text=True)
        assert done.returncode == 0, f"{text}\n{done.stderr}"
    for _, text in blocks(page, "console"):
        for line in re.findall(r"^\$ (?:\w+=\S+ )*sumtrace (.*)", text, re.M):
            verb, *words = shlex.split(line, comments=True)
            flags = {flag for param in main.get_command(None, verb).params for flag in param.opts}
            assert {word.partition("=")[0] for word in words if word.startswith("--")} <= flags, (
                line
            )


def anchors(page):
    """As GitHub makes them of headings: the second of a name ends in -1."""
    seen = Counter()
    for heading in re.findall(r"^#+ (.*)", page.read_text(), re.M):
        slug = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        yield f"{slug}-{seen[slug]}" if seen[slug] else slug
        seen[slug] += 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_points_only_to_what_is_there(page):
    text = page.read_text()
    for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
    for script, words in re.findall(r"python ((?:scripts|benchmarks)/\w+\.py)([^`\n]*)", text):
        source = (ROOT / script).read_text()
        for flag in re.findall(r" (--[\w-]+)", words):
            assert f'"{flag}"' in source, f"{script} {flag}"


def test_the_api_reference_is_what_the_docstrings_give():
    written = runpy.run_path(ROOT / "scripts" / "api.py")["page"]()
    assert written == (ROOT / "docs" / "api.md").read_text(), "Run: python scripts/api.py"


def test_the_readmes_python_works(samples, tmp_path, monkeypatch):
    shutil.copytree(samples, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    ((_, text),) = blocks(PAGES[0], "python")
    names = {}
    exec(text, names)
    assert names["audit"].systems["mine"].verdict == "earlier"
