"""Fetching, against invented files in each publisher's layout, served on loopback."""

import hashlib
import json
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from zipfile import ZipFile

import pytest

from sumtrace.errors import InputError, ModelError
from sumtrace.reading.datasets.published import LABELLED, data_set, rows_checksum
from sumtrace.reading.tables.records import read_records

SOURCESUM = "sourcesum_cnn_reference"
ENTRY = {
    "id": "a__0",
    "original_id": "a",
    "gen_summary": "Fog stopped the ferry.",
    "annotations": [
        {"sentence": "Fog came in.", "label": [1, 0, 1]},
        {"sentence": "Gulls slept.", "label": [0, 0, 1]},
    ],
}
ROW = {
    "id": "a__0",
    "document_id": "a",
    "document_sentences": ["Fog came in.", "Gulls slept."],
    "summary_sentence": "Fog stopped the ferry.",
    "sources": [0],
    "votes": [2, 1],
}


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Serve `contents` in place of a set's files. A dict is an archive's members."""

    class NeedsReferer(SimpleHTTPRequestHandler):
        def do_GET(self):
            return super().do_GET() if self.headers["Referer"] else self.send_error(403)

    handler = partial(NeedsReferer, directory=tmp_path)
    server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

    def publish(name, *contents, sha256=None, **changes):
        files = {}
        for address, content in zip(LABELLED[name].files, contents, strict=False):
            path = tmp_path / address.rpartition("/")[2]
            if isinstance(content, dict):
                with ZipFile(path, "w") as archive:
                    for member, text in content.items():
                        archive.writestr(member, text)
            else:
                path.write_text(content)
            known = sha256 or hashlib.sha256(path.read_bytes()).hexdigest()
            files[f"http://127.0.0.1:{server.server_port}/{path.name}"] = known
        changes = {"files": files, "checksum": None} | changes
        monkeypatch.setitem(LABELLED, name, replace(LABELLED[name], **changes))

    yield publish
    server.shutdown()
    server.server_close()


def rows_of(name):
    return [row for _, row in read_records(data_set(name))]


def test_a_set_is_fetched_checked_and_then_kept(publish, tmp_path, cli_json):
    publish(SOURCESUM, json.dumps([ENTRY]), checksum=rows_checksum([ROW]))
    assert rows_of(SOURCESUM) == [ROW]
    (tmp_path / "cnn_reference.json").unlink()
    assert cli_json("validate", SOURCESUM, "--method", "bigram")["rows"] == 1


@pytest.mark.parametrize(
    ("content", "checks", "message"),
    [
        ([ENTRY], {"sha256": "0" * 64}, "Cannot fetch.*hash"),
        ([ENTRY | {"gen_summary": "No."}], {"checksum": rows_checksum([ROW])}, "checksum"),
        ({"message": "Rate limit"}, {}, "not the published set"),
        ([], {}, "no rows"),
    ],
)
def test_a_wrong_file_is_refused_and_not_kept(publish, own_cache, content, checks, message):
    publish(SOURCESUM, json.dumps(content), **checks)
    with pytest.raises(ModelError, match=message):
        data_set(SOURCESUM)
    assert not list(own_cache.rglob("*.json*"))


def test_a_file_that_the_server_refuses_can_be_put_in_place_by_hand(publish, tmp_path, own_cache):
    publish(SOURCESUM, json.dumps([ENTRY]))
    copy = (tmp_path / "cnn_reference.json").rename(tmp_path / "copy")
    with pytest.raises(ModelError, match="404") as caught:
        data_set(SOURCESUM)
    copy.rename(str(caught.value).rpartition("yourself to ")[2].removesuffix("."))
    assert rows_of(SOURCESUM) == [ROW]


def test_qags_goes_by_the_majority(publish):
    def line(*votes):
        judged = {"sentence": "It rained.", "responses": [{"response": vote} for vote in votes]}
        return json.dumps({"article": "Rain fell.", "summary_sentences": [judged]}) + "\n"

    publish("qags_support", line("yes", "no", "yes"), line("no", "no", "yes"))
    found = {row["id"]: row["supported"] for row in rows_of("qags_support")}
    assert found == {"qags-cnndm-0-0": True, "qags-xsum-0-0": False}


def test_a_contracts_claims_are_the_statements_that_it_entails(publish, caplog):
    labels = {"a": {"choice": "Entailment", "spans": [1]}, "b": {"choice": "Contradiction"}}
    contract = {"id": 3, "text": "Terms\nKeep it\nquiet.", "spans": [[0, 5], [6, 20]]}
    split = {
        "documents": [contract | {"annotation_sets": [{"annotations": labels}]}],
        "labels": {"a": {"hypothesis": "It is secret."}},
    }
    publish("contractnli_dev", {"contract-nli/dev.json": json.dumps(split)})
    (row,) = rows_of("contractnli_dev")
    assert row["document_sentences"] == ["Terms", "Keep it quiet."]
    assert row["claims"] == [{"summary_sentence": "It is secret.", "sources": [1]}]
    assert "has 1 claims, where the copy behind the documented figures has 519" in caplog.text


def nxt(body):
    return f'<nite:root xmlns:nite="http://nite.sourceforge.net/">{body}</nite:root>'


@pytest.mark.parametrize(
    ("name", "meeting", "acts", "first_speaker"),
    [
        ("ami_dev", "ES2003a", "dialog-act", "Project Manager"),
        ("icsi_dev", "Bed008", "dialogue-acts", "Speaker A"),
    ],
)
def test_a_meetings_acts_are_ordered_by_time_and_linked(
    publish, name, meeting, acts, first_speaker
):
    def act(id, span):
        return f'<dact nite:id="{id}"><nite:child href="words.xml#{span}"/></dact>'

    def link(id):
        return (
            f'<summlink><nite:pointer role="extractive" href="acts.xml#id({id})"/>'
            '<nite:pointer role="abstractive" href="abssumm.xml#id(s1)"/></summlink>'
        )

    members = {
        f"words/{meeting}.A.words.xml": '<w nite:id="a1" starttime="9">Buy</w><gap nite:id="a2"/>'
        '<w nite:id="a3">T_V_s</w><w nite:id="a4">.</w><vocalsound nite:id="a5" starttime="12"/>',
        f"words/{meeting}.B.words.xml": '<w nite:id="b1" starttime="2.5">Hello</w>'
        '<w nite:id="b2">.</w>',
        f"acts/{meeting}.A.{acts}.xml": act("buy", "id(a1)..id(a4)") + act("laugh", "id(a5)"),
        f"acts/{meeting}.B.{acts}.xml": act("hello", "id(b1)") + act("stop", "id(b2)"),
        f"summary/{meeting}.summlink.xml": link("buy") + link("laugh"),
        f"summary/{meeting}.abssumm.xml": '<decisions><sentence nite:id="s1">They chose rope.'
        '</sentence><sentence nite:id="s2">They left.</sentence></decisions>',
        "summary/TS3003a.summlink.xml": "",  # of another split
    }
    if name == "ami_dev":
        speaker = '<speaker nxt_agent="A" role="PM"/>'
        members["resources/meetings.xml"] = f'<meeting observation="{meeting}">{speaker}</meeting>'
    publish(name, {member: nxt(body) for member, body in members.items()})
    (row,) = rows_of(name)
    assert row["document_sentences"] == ["Speaker B: Hello", f"{first_speaker}: Buy TVs."]
    assert row["claims"] == [
        {"summary_sentence": "They chose rope.", "sources": [1], "section": "decisions"}
    ]
    assert [claim["summary_sentence"] for claim in row["unlinked_claims"]] == ["They left."]


@pytest.mark.parametrize("ending", ["ann", "annv3"])
def test_a_papers_claims_are_the_passages_that_cite_it(publish, tmp_path, ending):
    citation = (
        'Citance Number: 1 | Citation Text: <S sid ="7">Knots slip &amp; fray.</S><S sid ="8">'
        "So they say.</S> | Reference Offset:  ['5','99'] | Reference Text: x |\n"
    )
    paper = '<S sid="0">On knots</S><S sid ="5" ssid = "1">Wet knots slip if a < b.</S>'
    publish("clscisumm_dev", paper, citation)
    (tmp_path / "C10-1045.ann.txt").rename(tmp_path / f"C10-1045.{ending}.txt")
    (row,) = rows_of("clscisumm_dev")
    assert row["document_sentences"] == ["On knots", "Wet knots slip if a < b."]
    assert row["claims"] == [
        {"summary_sentence": "Knots slip & fray. So they say.", "sources": [1]}
    ]


def test_a_folder_of_copies_and_the_hub_need_no_fetching(tmp_path):
    (tmp_path / "labelled").mkdir()
    (copy := tmp_path / "labelled" / "mine.jsonl.gz").touch()
    assert data_set("mine", tmp_path) == data_set(str(copy)) == copy
    assert data_set("xsum") == Path("hf/xsum")
    with pytest.raises(InputError, match=r"holds ami_dev\.jsonl"):
        data_set("ami_dev", tmp_path)
    with pytest.raises(InputError, match="cannot be fetched by name"):
        data_set("mine")
