from email.message import EmailMessage

import pytest

from sumtrace.errors import InputError
from sumtrace.reading.corpus import read_corpus
from sumtrace.reading.documents.sources import read_source, read_text
from sumtrace.text.splitting.sources import split_source
from sumtrace.types.text import Document

pytest.importorskip("trafilatura")

FIRST = "The village hall will close for the whole of May while its roof is taken off and relaid."
LAST = "Bookings that fall in that month can move to the school, which has offered its gym."
PAGE = f"""<!DOCTYPE html><html><head><title>News</title><script>var cost = 9;</script></head>
<body><div class="top"><a href="/">Home</a> | <a href="/sport">Sport</a></div>
<div class="post"><h1>Roof works</h1><p>{FIRST}</p><p hidden>Draft.</p><!-- old -->
<div class="share-terms"><p>Each share
costs £<b>4</b>&nbsp;a year &amp; no more.</p></div>
<h2>Prices</h2><table><tr><th>Slate</th><td><p>£900</p></td></tr></table>
<ul><li>Book early</li><li>Pay later</li></ul>
<p>{FIRST.replace("May", "June")}</p><p>{LAST}</p></div>
<nav><a href="/a">Older</a></nav><div class="footer">© The Parish</div></body></html>"""
UNITS = [
    *("Roof works", FIRST, "Each share costs £4 a year & no more.", "Prices", "Slate | £900"),
    *("Book early", "Pay later", FIRST.replace("May", "June"), LAST),
]


def units(path, content=None):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(split_source(read_source(path)).texts)


@pytest.mark.parametrize("name", ["a.html", "a.HTM", "saved.txt"])
def test_a_page_is_its_main_text_with_nothing_missing_inside(tmp_path, name):
    assert units(tmp_path / name, PAGE) == UNITS
    assert split_source(read_source(tmp_path / name)).sentences[-1].section == "Prices"


def test_a_page_in_a_cell():
    (document,) = read_corpus([{"document": PAGE}])
    assert list(split_source(document).texts) == UNITS


def test_a_page_names_its_encoding(tmp_path):
    page = PAGE.replace("<head>", '<head><meta charset="windows-1252">').encode("cp1252")
    assert units(tmp_path / "a.html", page) == UNITS


def test_a_fragment_and_a_table_that_only_lays_out(tmp_path):
    page = "<table><tr><td><p>It rains</p><p>Stay in</p></td><td>Bye</td></tr></table>"
    assert units(tmp_path / "a.html", page) == ["It rains", "Stay in", "Bye"]


def test_prose_that_the_extractor_passes_over_is_kept(tmp_path):
    prices = "<table><tr><td>Slate</td><td>4</td></tr><tr><td>Lead</td><td>5</td></tr></table>"
    page = f"<table><tr><td><p>{FIRST}</p><p>{LAST}</p>{prices}</td></tr></table>"
    assert units(tmp_path / "a.html", page) == [FIRST, LAST, "Slate | 4", "Lead | 5"]


def test_a_summary_in_html_is_read_whole(tmp_path):
    (tmp_path / "a.html").write_text(PAGE, encoding="utf-8")
    assert read_text(tmp_path / "a.html").endswith("© The Parish")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.html", "<div>" * 220 + "Deep.", "limit of 200 levels"),
        ("a.html", "<br>" * 100_001, "limit of 100,000 tags"),
        ("a.txt", "%PDF-1.4", "it is PDF, not text"),
        ("a.txt", r"{\rtf1 Hi}", "it is RTF, not text"),
        ("a.mbox", "From a", "cannot be read"),
        ("a.eml", "Only words.", "not an e-mail"),
        ("a.eml", "Content-Type: text/plain; charset=klingon\n\nHi.", "not an e-mail that can"),
        ("a.eml", "Content-Type: application/pdf\n\nx", "has no text"),
    ],
    ids=range(8),
)
def test_what_cannot_be_read_is_refused(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        units(tmp_path / name, content)


BODY = "The café needs a new till, which will cost £340 once the old one has been traded in."


@pytest.mark.parametrize("forms", ["plain", "html", "plain html"])
@pytest.mark.parametrize(("charset", "cte"), [("utf-8", "base64"), ("cp1252", "quoted-printable")])
def test_an_email_is_decoded_and_read_once(tmp_path, caplog, forms, charset, cte):
    message = EmailMessage()
    message["From"], message["Subject"], message["X-Spam"] = "Zoë <z@example.org>", "Café", "no"
    for number, form in enumerate(forms.split()):
        add = message.add_alternative if number else message.set_content
        add(f"<p>{BODY}</p>" if form == "html" else BODY, form, charset=charset, cte=cte)
    message.add_attachment("A receipt.", filename="receipt.txt")
    found = units(tmp_path / "a.eml", message.as_bytes())
    assert found == ["From: Zoë <z@example.org>", "Subject: Café", BODY]
    assert "attachments are left out" in caplog.text


def thread(text):
    return list(split_source(Document("a", (text,))).texts)


ASKED = "Could somebody look at the boiler in the east wing before Friday?"
ANSWERED = "A plumber is booked."


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "quotation",
    [
        f"On Monday, Ida wrote:\n> {ASKED}",
        f"Am 2. März 2026 schrieb Ida:\n\n> {ASKED[:26]}\n> {ASKED[27:]}",
        f"On Monday, Ida <ida@example.org>\nwrote:\n>{ASKED}\n>",
        "> the boiler in the east wing",
    ],
)
def test_a_quoted_copy_is_no_further_source(quotation, newline):
    text = f"From: Ida\n\n{ASKED}\n\nFrom: Max\n\n{ANSWERED}\n\n{quotation}\n"
    assert thread(text.replace("\n", newline)) == ["From: Ida", ASKED, "From: Max", ANSWERED]


def test_the_original_stays_when_the_newest_message_is_first():
    text = f"{ANSWERED}\n\nIda wrote:\n> {ASKED}\n\nFrom: Ida\n\n{ASKED}"
    assert thread(text) == [ANSWERED, "From: Ida", ASKED]


def test_history_that_is_nowhere_else_is_read_once():
    reply = f"{ANSWERED}\n\nIda wrote:\n> {ASKED}\n\n"
    again = f"Thanks.\n\nMax wrote:\n> {ANSWERED}\n>\n> Ida wrote:\n> > {ASKED}"
    assert thread(reply + again) == [ANSWERED, "Ida wrote:", ASKED, "Thanks."]


def test_outlooks_history_has_no_marks():
    header = "-----Original Message-----\nFrom: Ida\nSent: Monday"
    found = thread(f"From: Ida\n\n{ASKED}\n\n{ANSWERED}\n\n{header}\n\n{ASKED}\n\nThanks.")
    assert (found.count(ASKED), found[-1]) == (1, "Thanks.")


def test_a_changed_quotation_and_a_repeat_outside_mail_stay():
    changed = ASKED.replace("Friday", "June")
    assert thread(f"{ASKED}\n\nIda wrote:\n> {changed}")[-1] == changed
    assert thread(">> Yes.\n>> No.\n>> Yes.") == ["Yes.", "No.", "Yes."]
