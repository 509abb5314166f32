"""Error messages and placeholders that a pipeline stored where a summary should be."""

import re

from sumtrace.text.overlap import OtherText, own_words

PLACEHOLDER = "a placeholder, not a summary"

# What fills an empty section: "None noted."
FILLER = re.compile(
    r"\W*(?:n/?a|n\.a|(?:none|nothing|not)(?: (?:was|to|of|note|noted|mentioned|discussed|stated"
    r"|recorded|identified|specified|report|relevant|applicable|available|here|in this \w+))*)\W*",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(
    r"null|nil|nan|undefined|unknown|empty|blank|todo|tbd|pending|skipped|object object|value|ref"
    r"|name|div/0|not found|summary (?:not available|pending)|(?:no|empty|missing) (?:summary"
    r"|output|response|content|text|data|result)(?: is| was)?(?: available| found| \w+ed)?",
    re.IGNORECASE,
)
_AROUND = " \t\r\n\ufeff.!?#*_`\"'()[]<>⚠️❌"
# Nobody begins a summary like these.
_MACHINE = re.compile(
    r"traceback \(most recent call|exception in thread |<!doctype html|<html\b.{0,200}<title>\d{3} "
    r"|<response \[\d{3}\]>|<[\w.]+ object (?:[\w.<>]+ )?at 0x|panic: |error code: \d{3} - [\[{]"
    r"""|\[?\s*\{\s*(?:["']type["']:\s*["']error["']|["'](?:error|errors|errorMessage)["']:\s*"""
    r"""(?!\s|null|none|false|\[[^{]|""|''))"""
    r"|\[(?:errno|winerror) -?\d+\] |an error occurred \(\w+\) when calling |[a-z]+(?:_[a-z]+)+$"
    r"|(?:[a-z_]\w*\.)+\w*(?:error|exception|timeout|exhausted)\w*[:(]"
    r"|(?-i:[A-Z]\w+(?:Error|Exception): )|[\d :.,TZ\[\]-]{19,30}(?-i:ERROR|FATAL)"
    r"|you exceeded your current quota",
    re.IGNORECASE | re.DOTALL,
)
_FAILURE = re.compile(
    r"\b(?:error|exception|fatal|fail|timed? ?out|could ?n.t|unable|went wrong|too (?:many|long)"
    r"|exceed|rate.?limit\b|maximum context|overload|exhaust|unavail|bad (?:gate|req)|forbid"
    r"|unauthori|invalid|incorrect api|connection [rac]|out of memory|try again|blocked|filtered)",
    re.IGNORECASE,
)
_SERVICE_WORD = re.compile(
    r"\d|abort|allocat|anthropic|api|attempt|auth|azure|bad|block|check|clos|code|connect|contact"
    r"|context|cuda|current|deadline|disconnect|encounter|error|exce|exhaust|fail|fatal|filter|forbid"
    r"|gateway|generat|gpt|header|healthy|http|incorrect|input|insuffic|internal|invalid|later"
    r"|length|limit|long|max|memory|messag|model|network|occur|oops|openai|output|overload"
    r"|pars|peer|polic|process|prompt|quota|rate|reach|reduc|refus|reset|resource|respon|retr"
    r"|safety|second|serv|sorry|status|temporar|time|token|try|unable|unauth|unavail"
    r"|unexpect|unknown|upstream|url|went|wrong"
)
_LONGEST_MESSAGE = 600  # characters


def why_no_summary(text: str, source: OtherText) -> str | None:
    """Return the reason that `text` is an error message or a placeholder, or None if it is not."""
    opening = text[: 2 * _LONGEST_MESSAGE].strip(" \t\r\n\ufeff")
    bare = opening.strip(_AROUND)
    if _PLACEHOLDER.fullmatch(bare) or FILLER.fullmatch(bare):
        reason = PLACEHOLDER
    elif _MACHINE.match(opening) or _is_message(bare):
        reason = "error text, not a summary"
    else:
        return None
    return None if any(map(source.says, bare.splitlines())) else reason


def _is_message(text: str) -> bool:
    """Return whether the text tells of a failure in a service's words, and says little else."""
    if len(text) > _LONGEST_MESSAGE or text.startswith("{") or not _FAILURE.search(text, 0, 80):
        return False
    label, colon, _ = text.partition(":")
    words = own_words(re.sub(r"https?://\S+", "", text))
    other = sum(not _SERVICE_WORD.match(word) for word in words)
    if colon and _FAILURE.search(label) and all(map(_SERVICE_WORD.match, own_words(label))):
        return other < 4 or other <= len(words) / 2
    return other <= len(words) / 4
