"""A summary into sentences, with all that makes no claim set aside."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from sumtrace.text.limits import SUMMARY_CHARACTERS, SUMMARY_SENTENCES, characters
from sumtrace.text.markers import marker_spans, without_markers
from sumtrace.text.overlap import other_text, own_words
from sumtrace.text.quantities import quantities
from sumtrace.text.replies import remarks
from sumtrace.text.replies.error_text import FILLER, why_no_summary
from sumtrace.text.replies.json_replies import JsonString, find_json
from sumtrace.text.replies.markdown import inline_text, row_text, table_rows
from sumtrace.text.splitting.bibliographies import names_work, source_list_spans
from sumtrace.text.splitting.boundaries import Span, worded
from sumtrace.text.splitting.layout import blanked, blocks, is_cased
from sumtrace.text.splitting.units import block_spans, encodable, given_spans, language_code
from sumtrace.text.words import words
from sumtrace.types.text import Sentence, SetAside, Source, Summary, Text, plain_letters

_MARKUP = re.compile(
    r"```(?:\w{1,20}(?=\s*[\n\r{\[]))?|</?(?:summary|answer|s|pad)>|<\|\w{1,20}\|>|\[/?INST\]"
)
# Pegasus, BertSum and ProphetNet each have a token for a line break, as HTML has tags.
_LINE_BREAK = re.compile(r"<(?:n|q|br ?/?|/?(?:t|p|li|ul|ol|h[1-6]))>|\[X_SEP\]")
_MARKED_UP = re.compile(r"[\[(<*_&`\\【\ue200¹²³⁴-⁹]")
_LEAD = re.compile(r"[^:：\n]{1,200}(?::[*_]{0,2}\s|：)\s*(?=\S)")
_LONGEST_LABEL = 6  # words in a line such as "Key decisions:"
_LONGEST_FIELD = 4  # words in a value such as "end of next week"
_THINKING = re.compile(r"\b(?:I|[Ll]et me|user|[Ss]ummar\w+)\b")


class _Claim(NamedTuple):
    start: int
    end: int
    words: str  # without markup and citation markers


def split_summary(text: Text | None, language: str = "en", source: Source | str = "") -> Summary:
    """Split a summary. One that is already split keeps its sentences, less any blank ones.

    A line that says something its `source` says is a claim, whatever it looks like.
    """
    text = text or ""
    # A model that runs away loses one summary, not the whole run.
    if characters(text) > SUMMARY_CHARACTERS:
        return Summary("", (), (), f"over the limit of {SUMMARY_CHARACTERS:,} characters")
    whole = encodable(text if isinstance(text, str) else "\n".join(text))
    reader = _ReplyReader(Source(source, ()) if isinstance(source, str) else source, language)
    if not remarks.REFUSAL.match(whole) and (reason := why_no_summary(whole, reader.source)):
        return Summary(whole, (), (), reason)
    spans = (kept for span in given_spans(text) for kept in worded(whole, *span))
    claims = reader.reply(whole) if isinstance(text, str) else reader.claims(whole, spans)
    reason = reader.why_unusable(claims)
    set_aside = tuple(sorted(reader.aside, key=lambda stretch: stretch.start))
    if reason:
        return Summary(whole, (), set_aside, reason)
    sentences = tuple(Sentence(text=whole[a:b], start=a, end=b) for a, b, _ in claims)
    return Summary(whole, sentences, set_aside, plain=tuple(claim.words for claim in claims))


def _is_when(value: JsonString) -> bool:
    return any(each.is_date for each in quantities(value.text))


def _joined(
    own: Sequence[_Claim], main: JsonString, parts: list[JsonString], values: list[JsonString]
) -> _Claim:
    """Read a record as "Ann: Send the form by Friday". Its span takes in no other value."""
    names = [each.text for each in parts if not _is_when(each)]
    said = " by ".join([own[0].words.rstrip("."), *(p.text for p in parts if _is_when(p))])
    first = last = values.index(main)
    while first and values[first - 1] in parts:
        first -= 1
    while last + 1 < len(values) and values[last + 1] in parts:
        last += 1
    span = (values[first].field[0], values[last].field[1]) if len(own) == 1 else own[0][:2]
    return _Claim(*span, f"{names[0]}: {', '.join([said, *names[1:]])}" if names else said)


class _ReplyReader:
    """Finds a reply's claims, and lists the rest in `aside`."""

    def __init__(self, source: Source, language: str) -> None:
        self.source, self.aside = other_text(source.text), list[SetAside]()
        self._turns = source.sentences
        self._language = language_code(language)

    def why_unusable(self, claims: list[_Claim]) -> str | None:
        """Return why these are no summary. A refusal that goes on to give one is taken off them."""
        if not claims:
            kinds = " and ".join(dict.fromkeys(stretch.kind for stretch in self.aside))
            return f"empty apart from its {kinds}" if kinds else "empty summary"
        if len(claims) > SUMMARY_SENTENCES:
            return f"over the limit of {SUMMARY_SENTENCES:,} sentences"
        first, *rest = claims
        if remarks.REFUSAL.match(first.words) and not self.source.says(first.words, 0.9):
            announced = any(first.end <= each.start < claims[-1].start for each in self.aside)
            told = (claim.words for claim in rest if not _THINKING.search(claim.words))
            if not announced and not any(map(self.source.knows, told)):
                return "the model refused"
            if not self.source.knows(first.words):
                self._set_aside("refusal", claims.pop(0)[:2])
        wrapped = first.start > 0  # in JSON, or after a preamble
        return why_no_summary(" ".join(c.words for c in claims), self.source) if wrapped else None

    def reply(self, text: str) -> list[_Claim]:
        self._set_aside("think block", *remarks.think_blocks(text))
        text = blanked(text, remarks.think_blocks(text))
        markup = [found.span() for found in _MARKUP.finditer(text)]
        self._set_aside("markup", *markup)
        text = blanked(text, markup)
        values: list[_Claim] = []
        if found := find_json(text):
            text, values = blanked(text, [found[0]]), list(self._json_claims(found[1]))
        claims = self._prose(text)
        leads_in = values and claims and claims[0] < values[0] and claims[0].words[-1] == ":"
        if leads_in and not self.source.knows(claims[0].words):
            self._set_aside("preamble", claims.pop(0)[:2])
        claims = sorted(claims + values)
        while claims and remarks.is_sign_off(claims[-1].words, self.source):
            self._set_aside("sign-off", claims.pop()[:2])
        filler = [
            c for c in claims if FILLER.fullmatch(c.words) and not self._is_copied(text, c[:2])
        ]
        filler *= len(filler) < len(claims)  # a reply with nothing else is a placeholder
        self._set_aside("empty section", *(claim[:2] for claim in filler))
        return sorted({*claims} - {*filler})

    def _json_claims(self, strings: Sequence[JsonString]) -> Iterator[_Claim]:
        """Yield the claims of each value, or one for a record such as an action with its owner."""
        for record, group in groupby(strings, lambda each: each.record):
            values = list(group)
            main = max(values, key=lambda each: len(each.text))
            parts = [each for each in values if record and self._qualifies(each, main)]
            claims = list(self._value_claims([v for v in values if v not in parts], len(strings)))
            own = [each for each in claims if main.field[0] <= each.start < main.field[1]]
            if not own:
                claims += self._value_claims(parts, len(strings))
            elif parts:
                claims[claims.index(own[0])] = _joined(own, main, parts, values)
            yield from claims

    def _qualifies(self, value: JsonString, main: JsonString) -> bool:
        """Tell whether a short value says when, or names someone or something in the source."""
        if value is main or len(value.text.split()) > _LONGEST_FIELD or " " not in main.text:
            return False
        return _is_when(value) or (value.text[:1].isupper() and self.source.quotes(value.text))

    def _value_claims(self, strings: Sequence[JsonString], count: int) -> Iterator[_Claim]:
        """Yield the claims of some of `count` values. One word is read with its key."""
        for text, offsets, keys, field, _ in strings:
            key = " ".join(words(keys[-1]))
            if text in ("true", "false") and field[1] == offsets[-1]:
                subject, _, state = key.rpartition(" ")  # as in "refund_approved"
                if any(map(self.source.quotes, own_words(subject))):
                    yield _Claim(*field, f"{subject} {'not ' * (text == 'false')}{state}")
                else:
                    self._set_aside("label", field)
                continue
            cited = not {"sources", "citations", "references"}.isdisjoint(keys)
            if cited or (count > 1 and " " not in text and len(words(text)) < 3):
                line = text if cited or not key else f"{key}: {text}"
                span = offsets[0], offsets[-1]
                if (cited and names_work(text)) or self._is_label(line):
                    self._set_aside("list of sources" if cited else "label", span)
                else:
                    yield _Claim(*span, line)
                continue
            before = len(self.aside)
            for claim in self._prose(encodable(text)):
                thinks = key.startswith(("reasoning", "think", "thought"))
                if thinks and _THINKING.search(claim.words) and not self.source.says(claim.words):
                    self._set_aside("think block", claim[:2])
                else:
                    yield _Claim(offsets[claim.start], offsets[claim.end], claim.words)
            self.aside[before:] = [
                SetAside(kind=each.kind, start=offsets[each.start], end=offsets[each.end])
                for each in self.aside[before:]
            ]

    def _prose(self, text: str) -> list[_Claim]:
        """Return the claims of plain text or Markdown, in order."""
        lists = list(source_list_spans(text, self._is_label))
        self._set_aside("list of sources", *lists)
        text = blanked(text, lists)
        rows, claims = dict(table_rows(text)), []
        for span, header in rows.items():
            if header and all(map(self._is_label, row_text(text[slice(*span)]).split("; "))):
                self._set_aside("table header", span)
            else:
                claims += self.claims(text, worded(text, *span), in_table=True)
        text = blanked(text, rows)
        text = blanked(text, [found.span() for found in _LINE_BREAK.finditer(text)])
        cased, opened, owner = is_cased(text), False, ""
        for block in blocks(text, dialogue=False):
            is_listed = block.kind == "item" or text.endswith(("- ", "* "), 0, block.start)
            owner = owner if is_listed else ""
            for start, end in block_spans(text, block, self._language, cased=cased):
                lead = None if opened else _LEAD.match(text, start, end)
                if lead and self._is_preamble(text, (start, lead.end()), True, True):
                    self._set_aside("preamble", (start, start + len(lead[0].rstrip())))
                    start = lead.end()
                span, colon = (start, end), text[start:end].rstrip("*_").endswith((":", "："))
                titled = block.kind == "heading"
                label = colon and start == block.start and text.count(" ", *span) < _LONGEST_LABEL
                heads = titled or colon
                if (heads or not opened) and self._is_preamble(text, span, not opened, heads):
                    self._set_aside("heading" if titled else "preamble", span)
                elif (titled or label) and self._is_heading(text, span, colon):
                    self._set_aside("heading", span)
                    name = text[start:end].strip("*_:： ")
                    owner = f"{name}: " * any(each.speaker == name for each in self._turns)
                else:  # the items under a speaker's name are theirs
                    claims += (c._replace(words=owner + c.words) for c in self.claims(text, [span]))
                    opened = True
        return sorted(claims)

    def claims(self, text: str, spans: Iterable[Span], *, in_table: bool = False) -> list[_Claim]:
        """Return the spans that have words. Their markers stay in them, and are listed as well."""
        claims = []
        for start, end in spans:
            line = text[start:end]
            if in_table or _MARKED_UP.search(line):
                markers = [(start + a, start + b) for a, b in marker_spans(line)]
                self._set_aside("citation marker", *markers)
                line = without_markers(line) if markers else line
                line = inline_text(_LINE_BREAK.sub(" ", row_text(line) if in_table else line))
            if any(map(str.isalnum, line)):
                claims.append(_Claim(start, end, plain_letters(line)))
        return claims

    def _is_label(self, line: str) -> bool:
        return remarks.is_label(line, self.source, english=self._language == "en")

    def _is_heading(self, text: str, span: Span, colon: bool) -> bool:
        line = text[slice(*span)].strip("*_")
        if self._is_copied(text, span) or not self._is_label(line):
            return False
        # A line with nothing under it, or only another in the same dress, heads nothing.
        dress = text[text.rfind("\n", 0, span[0]) + 1 : span[0]]
        below = text[span[1] :].partition("\n")[2].lstrip("\r\n")
        alone = not below.strip() or (len(dress) > 1 and below.startswith(dress))
        return colon or not alone or len(own_words(line)) < 2

    def _is_preamble(self, text: str, span: Span, first: bool, heads: bool) -> bool:
        line = " ".join(text[slice(*span)].replace("*", "").split()).strip("_")
        announces = remarks.is_preamble(line, self.source, first=first, heads=heads)
        return announces and not self._is_copied(text, span)

    def _is_copied(self, text: str, span: Span) -> bool:
        """Return whether the source has these words, with those that follow them."""
        following = words(text[span[1] : span[1] + 100])[:3]
        return self.source.quotes(" ".join([text[slice(*span)], *following]))

    def _set_aside(self, kind: str, *spans: Span) -> None:
        self.aside += (SetAside(kind=kind, start=start, end=end) for start, end in spans)
