"""A summary into sentences, with all that makes no claim set aside."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sumtrace.text.limits import SUMMARY_CHARACTERS, SUMMARY_SENTENCES, characters
from sumtrace.text.markers import marker_spans, without_markers
from sumtrace.text.replies import remarks
from sumtrace.text.replies.error_text import why_no_summary
from sumtrace.text.replies.json_replies import JsonString, find_json
from sumtrace.text.replies.markdown import inline_text, markdown_parts, row_text
from sumtrace.text.splitting.bibliographies import source_list_spans
from sumtrace.text.splitting.boundaries import Span, worded
from sumtrace.text.splitting.layout import Block, blanked, blocks, is_cased
from sumtrace.text.splitting.units import block_spans, encodable, given_spans, language_code
from sumtrace.types.text import Sentence, SetAside, Summary, Text, plain_letters

_LONGEST_LABEL = 6  # words in a line such as "Key decisions:" that only introduces a list
# Pegasus, BertSum and ProphetNet each have a token for a line break, as HTML has tags.
_LINE_BREAK = re.compile(r"<(?:n|q|br ?/?|/?(?:t|p|li|ul|ol))>|\[X_SEP\]")
_STYLE_TAG = re.compile(r"</?(?:b|i|u|em|strong)>")
_MARKED_UP = re.compile(r"[\[(<*_&`\\【\ue200¹²³⁴-⁹]")
_WORD = re.compile(r"[^\W_]")
_LEAD_IN = re.compile(r"([^\s.!?][^\n.!?]*:)\s*\Z")
_BOLD_ITEM = re.compile(r"( {0,8}[-*•] )\*\*[^*\n]{1,150}(?<!:)\*\*(?:\s*\Z|[ \r\n]{0,8}\n\1)")
_FEWEST_CLAIM_WORDS = 3
_ONE_WORD = re.compile(r"[a-zA-Z_/-]{1,30}")
_JSON_ASIDES = {
    **dict.fromkeys(("sources", "citations", "references"), "list of sources"),
    **dict.fromkeys(("reasoning", "thinking", "thoughts"), "think block"),
}


class _Claim(NamedTuple):
    start: int
    end: int
    words: str  # without markup and citation markers


def split_summary(text: Text | None, language: str = "en") -> Summary:
    """Split a summary. One that is already split keeps its sentences, less any blank ones."""
    text = text or ""
    # A model that runs away loses one summary, not the whole run.
    if characters(text) > SUMMARY_CHARACTERS:
        return Summary("", (), (), f"over the limit of {SUMMARY_CHARACTERS:,} characters")
    whole = encodable(text if isinstance(text, str) else "\n".join(text))
    if (reason := why_no_summary(whole)) and not remarks.REFUSAL.match(whole.lstrip()):
        return Summary(whole, (), (), reason)
    aside: list[SetAside] = []
    if isinstance(text, str):
        claims = _reply_claims(whole, language_code(language), aside)
    else:
        spans = (kept for span in given_spans(text) for kept in worded(whole, *span))
        claims = _claims(whole, spans, aside)
    set_aside = tuple(sorted(aside, key=lambda stretch: stretch.start))
    if reason := _why_unusable(claims, set_aside):
        return Summary(whole, (), set_aside, reason)
    sentences = tuple(Sentence(text=whole[a:b], start=a, end=b) for a, b, _ in claims)
    return Summary(whole, sentences, set_aside, plain=tuple(claim.words for claim in claims))


def _why_unusable(claims: Sequence[_Claim], set_aside: Sequence[SetAside]) -> str | None:
    if not claims:
        kinds = " and ".join(dict.fromkeys(stretch.kind for stretch in set_aside))
        return f"empty apart from its {kinds}" if kinds else "empty summary"
    if len(claims) > SUMMARY_SENTENCES:
        return f"over the limit of {SUMMARY_SENTENCES:,} sentences"
    if remarks.REFUSAL.match(claims[0].words):
        return "the model refused"
    wrapped = claims[0].start > 0  # in JSON, or after a preamble
    return why_no_summary(" ".join(claim.words for claim in claims)) if wrapped else None


def _reply_claims(text: str, language: str, aside: list[SetAside]) -> list[_Claim]:
    """Return the claims of a whole reply, and add the rest to `aside`."""
    for find in (remarks.think_blocks, remarks.markup, remarks.preambles):
        if stretches := list(find(text)):
            text = blanked(text, [(stretch.start, stretch.end) for stretch in stretches])
            aside += stretches
    claims: list[_Claim] = []
    if found := find_json(text):
        span, strings = found
        claims += _json_claims(strings, language, aside)
        text = blanked(text, [span])
        if lead_in := _LEAD_IN.search(text, max(0, span[0] - 300), span[0]):
            aside.append(SetAside(kind="preamble", start=lead_in.start(1), end=lead_in.end(1)))
            text = blanked(text, [lead_in.span(1)])
    claims = sorted(claims + _prose_claims(text, language, aside))
    while claims and remarks.SIGN_OFF.match(claims[-1].words):
        start, end, _ = claims.pop()
        aside.append(SetAside(kind="sign-off", start=start, end=end))
    return claims


def _json_claims(
    strings: Sequence[JsonString], language: str, aside: list[SetAside]
) -> Iterator[_Claim]:
    """Yield the claims of each string value. One word, such as "high", is a label."""
    for text, offsets, keys in strings:
        kind = next((_JSON_ASIDES[key] for key in keys if key in _JSON_ASIDES), None)
        if kind or (len(strings) > 1 and _ONE_WORD.fullmatch(text)):
            aside.append(SetAside(kind=kind or "label", start=offsets[0], end=offsets[-1]))
            continue
        inner: list[SetAside] = []
        for start, end, words in _prose_claims(encodable(text), language, inner):
            yield _Claim(offsets[start], offsets[end], words)
        aside += (SetAside(kind=s.kind, start=offsets[s.start], end=offsets[s.end]) for s in inner)


def _prose_claims(text: str, language: str, aside: list[SetAside]) -> list[_Claim]:
    """Return the claims of plain text or Markdown, in order."""
    lists = list(source_list_spans(text))
    aside += (SetAside(kind="list of sources", start=start, end=end) for start, end in lists)
    text = blanked(text, lists)
    parts = sorted(markdown_parts(text), key=lambda part: part[1])
    aside += (SetAside(kind=kind, start=a, end=b) for kind, (a, b) in parts if kind != "table row")
    rows = [row for kind, span in parts if kind == "table row" for row in worded(text, *span)]
    claims = _claims(text, rows, aside, in_table=True)
    text = blanked(text, [span for _, span in parts])
    text = blanked(text, [found.span() for found in _LINE_BREAK.finditer(text)])
    found = blocks(text, dialogue=False)
    cased = is_cased(text)
    spans: list[Span] = []
    for block in found:
        # A bold line with nothing under it is the summary itself.
        alone = len(found) == 1 and len(text[block.start : block.end].split()) > _LONGEST_LABEL
        if _is_heading(text, block) and (parts or not alone) and not _heads_nothing(text, block):
            aside.append(SetAside(kind="heading", start=block.start, end=block.end))
            continue
        for start, end in block_spans(text, block, language, cased=cased):
            if text[end - 1] == ":" and remarks.ABOUT_THE_SUMMARY.search(text, start, end):
                aside.append(SetAside(kind="preamble", start=start, end=end))
            else:
                spans.append((start, end))
    return sorted(claims + _claims(text, spans, aside))


def _claims(
    text: str, spans: Iterable[Span], aside: list[SetAside], *, in_table: bool = False
) -> list[_Claim]:
    """Return the spans that say something. Their markers stay in them, and are listed as well."""
    claims = []
    for start, end in spans:
        words = text[start:end]
        if not in_table and not _MARKED_UP.search(words):
            claims.append(_Claim(start, end, plain_letters(words)))
            continue
        if markers := marker_spans(words):
            aside += (
                SetAside(kind="citation marker", start=start + a, end=start + b) for a, b in markers
            )
            words = without_markers(words)
        if in_table:
            words = row_text(words)
        words = inline_text(_STYLE_TAG.sub("", _LINE_BREAK.sub(" ", words)))
        if _WORD.search(words):
            claims.append(_Claim(start, end, plain_letters(words)))
    return claims


def _heads_nothing(text: str, block: Block) -> bool:
    """Return whether a bold list item is a statement among others, with nothing under it."""
    line = text.rfind("\n", 0, block.start) + 1
    item = _BOLD_ITEM.match(text, line)
    return bool(item) and text.count(" ", block.start, block.end) >= _FEWEST_CLAIM_WORDS - 1


def _is_heading(text: str, block: Block) -> bool:
    line = text[block.start : block.end]
    label = len(line.split()) <= _LONGEST_LABEL and line.rstrip("*_").endswith((":", "："))
    return label or block.kind == "heading"
