"""Labelling in the page, from the first key to the corrected audit."""

import json
import shlex

import pytest

import sumtrace


@pytest.fixture
def labelling(tab, audited):
    tab.open(audited)
    tab.run("localStorage.clear()")
    tab.find("#start-labelling").click()
    return tab


def offered(tab):
    return tab.each("#offered input", "Number(e.value)")


def download(tab, folder):
    from selenium.webdriver.support.wait import WebDriverWait

    tab.send("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(folder)})
    tab.find("#download").click()
    path = folder / "labels.jsonl"
    WebDriverWait(tab.browser, 20, 0.05).until(lambda _: path.exists() and path.stat().st_size)
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_keys_and_mouse_mark_sources_and_the_work_survives_a_reload(labelling, keys, tmp_path):
    tab, shown = labelling, offered(labelling)
    claim = tab.text("#claim")
    tab.press("1", "2", "3", "2")
    tab.find("#whole summary").click()
    other = min(set(range(9)) - set(shown))
    tab.find(f'#others [value="{other}"]').click()
    marked = sorted([shown[0], shown[2], other])
    tab.press(keys.ENTER, "0")
    tab.browser.refresh()
    assert tab.text("#task").startswith("Sentence 2 of")
    assert tab.each("#none", "e.checked") == [True]
    tab.find("#previous").click()
    assert tab.text("#claim") == claim
    assert sorted(tab.each("#offered :checked", "Number(e.value)")) == marked
    rows = download(tab, tmp_path)
    assert {tuple(row["sources"]) for row in rows} == {tuple(marked), ()}
    assert {tuple(row) for row in rows} == {("id", "system", "sentence", "chance", "sources")}


def test_the_whole_sample_gives_a_file_that_corrects_the_audit(
    labelling, audited, cli, tmp_path, monkeypatch
):
    # Each source that the sentence quotes is marked. Its place among the candidates is noted.
    places = labelling.run("""
        const places = [], $ = (id) => document.getElementById(id);
        while (document.activeElement !== $("download")) {
          const labels = [...$("offered").children];
          const claim = $("claim").textContent;
          const at = labels.findIndex((label) => label.textContent.endsWith(claim));
          (labels[at]?.firstChild ?? $("none")).click();
          places.push([at, labels.map((label) => Number(label.firstChild.value))]);
          $("next").click();
        }
        return places""")
    found = [at for at, _ in places if at >= 0]
    assert min(map(found.count, range(6))) > 0
    assert sum(shown == sorted(shown) for _, shown in places) < 5

    rows = download(labelling, tmp_path)
    plan = sumtrace.load(audited).label_plan
    assert plan.text in labelling.text("#plan")
    assert sorted((row["id"], row["system"], row["sentence"], row["chance"]) for row in rows) == (
        sorted(tuple(dict(each).values()) for each in plan.sentences)
    )
    monkeypatch.chdir(tmp_path)
    (tmp_path / "labels.jsonl").rename("Ann's labels (1).jsonl")
    labelling.find("#saved-as").clear()
    labelling.find("#saved-as").send_keys("Ann's labels (1).jsonl")
    _, *words = shlex.split(labelling.text("#labeller .command code"))
    assert cli(*words).exit_code == 0
    after = sumtrace.load(words[words.index("--out") + 1])
    assert sum(s.labelled_sentences for s in (after.reference, *after.systems.values())) == 60


@pytest.mark.parametrize("width", [1280, 375])
def test_the_buttons_stay_put(labelling, width):
    labelling.emulate(width)
    places = labelling.run("""
        const $ = (id) => document.getElementById(id), places = new Set();
        $("labeller").scrollIntoView();
        for (let turn = 0; turn < 20; turn++) {
          places.add(JSON.stringify(["next", "none"].map((id) => $(id).getBoundingClientRect())));
          $("none").click();
          $("next").click();
        }
        return places.size""")
    assert places == 1


def test_a_double_click_records_nothing(labelling):
    from selenium.webdriver import ActionChains

    tab = labelling
    tab.press("1")
    for selector in ("#offered label:nth-child(2) span", "#none", "#next"):
        ActionChains(tab.browser).double_click(tab.find(selector)).perform()
    assert tab.text("#task").startswith("Sentence 2 of")
    assert tab.run("return localStorage.length") == 1
    tab.find("#previous").click()
    assert tab.each("#offered :checked", "Number(e.value)") == offered(tab)[:1]
