"""What a chat model says around its summary, or in place of one."""

import re
from collections.abc import Iterator

from sumtrace.text.splitting.boundaries import Span
from sumtrace.types.text import SetAside

_THINK_OPENS = re.compile(r"<(?:think|thinking|thought|reasoning)>", re.IGNORECASE)
_THINK_CLOSES = re.compile(r"</(?:think|thinking|thought|reasoning)>", re.IGNORECASE)
_MARKUP = re.compile(
    r"```[\w-]{0,20}|</?(?:summary|answer|s|pad)>|<\|\w{1,20}\|>|\[/?INST\]"
    r"|<h[1-6]>[^<]{1,200}</h[1-6]>",
    re.IGNORECASE,
)

_PRODUCT = (
    r"(?:summar(?:y|ies|i[sz]ation|i[sz]ed|i[sz]ing)|highlights?|tl;? ?dr|overview|recap|synopsis"
    r"|rundown|takeaways?|(?:key|main|bullet) points)"
)
_ASSENT = r"(?:sure(?: thing)?|certainly|of course|okay|ok|absolutely|alright)"
_OFFER = r"(?:here(?:['’]s| is| are)|below (?:is|are)|the following (?:is|are))"
_I_WILL = r"I(?:['’]d|['’]ll| can| will| would)"
_OPENINGS = (
    # Sure!
    rf"{_ASSENT}(?:!|[,.](?=\s*(?:{_OFFER}|{_I_WILL})\b))",
    # I'd be happy to help.
    rf"{_I_WILL} (?:be (?:happy|glad) to )?(?:help|summari[sz]e|provide a summary)\b"
    r"[^.!:\n]{0,100}[.!:]",
    # Here is a summary of the article:
    rf"(?:based on [^,.:\n]{{1,60}}, )?{_OFFER}\b(?:[^.:\n]{{0,80}}\b{_PRODUCT}\b"
    r"(?:[^:\n]{0,200}:(?=[ *]*\r?$)|[^.:\n]{0,200}(?::|\.(?!\w)|$))|[^.:\n]{0,120}:(?= *\r?$))",
    # Summary:
    r"(?:(?:the|a|article|brief|short|concise|final|executive|news|one[- ]\w+) ){0,3}"
    rf"(?:{_PRODUCT}|answer)(?: of [^.:\n]{{1,60}}(?=:))?(?: is)?[*_]{{0,2}}(?: ?[:：]|(?= *\r?$))",
    r"(?:(?:hier ist|voici|aquí (?:está|tienes)|以下是)[^.:\n]{0,80})?"
    r"(?:zusammenfassung|résumé|resumen|resumo|riassunto|摘要|总结|要約)"
    r"(?: (?:des|du|del|de)\b[^.:\n]{0,60})? ?[:：]",
)
_PREAMBLE = re.compile(
    rf"[*_]{{0,2}}(?:{'|'.join(_OPENINGS)})(?:[*_]{{2}}(?!\w))?", re.IGNORECASE | re.MULTILINE
)
ABOUT_THE_SUMMARY = re.compile(r"\b(?:summary|(?:key|main|following) points)\b", re.IGNORECASE)
_LEADING = re.compile(r"[\s\ufeff]*")
SIGN_OFF = re.compile(
    r"[(*_]{0,2}(?:(?:please )?let me know (?:if|whether)|(?:i )?hope (?:this|that)"
    r"(?: summary)? (?:helps|is helpful|was helpful)|would you like (?:me|a|more)"
    r"|is there anything else|(?:please )?feel free to (?:ask|let me|reach)|word count:"
    r"|if you(?:['’]d| would)? (?:need|like|want|have)\b.{0,100}(?:let me know|feel free)"
    r"|\d+ words\)|(?:please )?note\b.{0,40}\b(?:this|the|these|my) (?:summary|highlights))",
    re.IGNORECASE,
)
REFUSAL = re.compile(
    r"(?:(?:i['’]m|i am) (?:sorry|afraid)|i apologi[sz]e|sorry|unfortunately"
    r"|as an ai(?: language)?(?: model| assistant)?)?[,.!]?\s*(?:but )?"
    r"(?:i(?: cannot| can['’]t| can not| won['’]t| will not| must decline to"
    r"|(?: am|['’]m) (?:unable|not able) to| (?:do not|don['’]t) feel comfortable) "
    r"(?:help|assist|summari|provid|fulfil|comply|generat|creat|writ|do (?:that|this)|access"
    r"|complete|produc|answer|process|continue with)"
    r"|(?:there is no|i (?:do not|don['’]t) see (?:an?|any|the)|you (?:have not|haven['’]t) "
    r"provided (?:an?|any|the)) (?:text|article|document|transcript)\b.{0,40}(?:summari|provided)"
    r"|(?:please|(?:could|can) you(?: please)?) (?:provide|share|paste|send) .{0,60}"
    r"(?:me to summari|like summari|I (?:can|will) summari)"
    r"|it (?:looks|seems) (?:like |that )?you (?:forgot to|did(?: not|n['’]t)) "
    r"(?:paste|include|attach|provide))",
    re.IGNORECASE,
)


def think_blocks(text: str) -> Iterator[SetAside]:
    """Yield a model's reasoning.

    A chat template may hold the opening tag, and a token limit may cut the closing one.
    """
    done = 0
    for closing in _THINK_CLOSES.finditer(text):
        opening = _THINK_OPENS.search(text, done, closing.start())
        start = opening.start() if opening else done
        yield SetAside(kind="think block", start=start, end=closing.end())
        done = closing.end()
    if opening := _THINK_OPENS.search(text, done):
        yield SetAside(kind="think block", start=opening.start(), end=len(text))


def markup(text: str) -> Iterator[SetAside]:
    """Yield code fences, special tokens and the tags around an answer."""
    for found in _MARKUP.finditer(text):
        yield SetAside(kind="markup", start=found.start(), end=found.end())


def preambles(text: str) -> Iterator[SetAside]:
    """Yield the remarks that open a reply. Those that follow each other on a line count as one."""
    spans: list[Span] = []
    end = 0
    while (space := _LEADING.match(text, end)) and (found := _PREAMBLE.match(text, space.end())):
        start = spans.pop()[0] if spans and space[0] == " " else found.start()
        end = found.end()
        spans.append((start, end))
    return (SetAside(kind="preamble", start=start, end=end) for start, end in spans)
