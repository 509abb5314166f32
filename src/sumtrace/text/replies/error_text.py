"""Error messages and placeholders that a pipeline stored where a summary should be."""

import re

_PLACEHOLDER = re.compile(
    r"n/?a|n\.a|none|null|nil|nan|undefined|unknown|empty|blank|todo|tbd|pending|skipped|failed"
    r"|error|time ?out|object object|not (?:available|applicable|found)|unavailable"
    r"|value|ref|name|div/0"
    r"|(?:no|empty|missing) (?:summary|output|response|content|text|data|result)"
    r"(?: (?:is |was |could be )?(?:available|generated|provided|returned|received|found))?"
    r"|summary (?:is )?(?:not available|unavailable|pending|failed|goes here)",
    re.IGNORECASE,
)
_AROUND = " \t\r\n\ufeff.!?#*_`\"'()[]<>"
# Nobody begins a summary like these.
_MACHINE = re.compile(
    r"traceback \(most recent call|exception in thread |<!doctype html|<html\b.{0,200}<title>\d{3} "
    r"|<response \[\d{3}\]>|<[\w.]+ object (?:[\w.<>]+ )?at 0x|panic: |error code: \d{3} - [\[{]"
    r"""|\[?\s*\{\s*(?:["']type["']:\s*["']error["']|["'](?:error|errors|errorMessage)["']:\s*"""
    r"""(?!\s|null|none|false|\[[^{]|""|''))"""
    r"|\[(?:errno|winerror) -?\d+\] |an error occurred \(\w+\) when calling |[a-z]+(?:_[a-z]+)+$"
    r"|(?:[a-z_]\w*\.)+\w*(?:error|exception|timeout|exhausted)\w*[:(]"
    r"|[^\n]{0,300}\n\s+(?:at \S[^\n]{0,200}:\d+|file \"[^\n]{1,300}\", line \d)",
    re.IGNORECASE | re.DOTALL,
)
# A label and a message. A summary of an incident may begin so too.
_LABELLED = re.compile(
    r"(?:\[?\d{4}-\d\d-\d\d[T ][\d:.,Z]+\]? [- ]{0,2})?(?:"
    r"(?P<of>(?:\w{1,20} ){0,2})(?!terror)(?:\w{0,40}(?:error|exception)|fatal|failed)"
    r"(?: (?:code|status))?(?: ?[:#(]? ?\d{3}\)?)?(?: \w+ing(?: \w{1,20}){1,3})?"
    r"(?: ?[:|(\]>]| [-–—] |$)"
    r"|(?:http(?:/[\d.]+)?|status(?: code)?)?:? ?[45]\d\d(?: ?:| [-–—] (?!\d)|$))",
    re.IGNORECASE,
)
# How services word a failure. So may a summary, which then goes on in other words.
_WORDED = re.compile(
    r"(?:(?:sorry|oops)[,.!]? )?(?:(?:the|an?|this|your?|our) )?(?:\w{1,20}(?:'s)? ){0,4}?"
    r"(?:errors?\b|[45]\d\d\b|failed|timed? ?out|(?:could not|couldn't|unable to|cannot) "
    r"|something went wrong|rate.?limit|too many requests|exceed|maximum context|overloaded"
    r"|(?:temporarily |currently )?unavailable|bad (?:gateway|request)|unauthori[sz]ed|forbidden"
    r"|(?:invalid|incorrect|missing) api|connection (?:re|abort|clos)|out of memory"
    r"|too (?:long|low)|try again|blocked|filtered|insufficient|exhausted|no healthy)",
    re.IGNORECASE,
)
_SERVICE_WORD = re.compile(
    r"(?:abort|access|account|again|allocat|anthropic|api|attempt|auth|azure|bad|balance|billing"
    r"|block|busy|calling|capacit|check|client|clos|code|complet|connect|contact|content|context|credit"
    r"|cuda|current|deadline|denied|detail|due|empt|encounter|endpoint|error|exceed|except|exhaust"
    r"|expir|fail|fetch|filter|forbid|found|gateway|generat|gpt|header|healthy|host|http|incorrect"
    r"|input|insufficient|internal|invalid|json|key|later|length|limit|long|low|many|max|memory"
    r"|messag|min\b|minute|miss|model|network|occur|oops|openai|operat|organi|output|overload|pars|peer|plan"
    r"|please|polic|process|prompt|provid|quota|rate|reach|read|reduc|refus|request|reset|resource"
    r"|respon|result|retr|return|safety|second|serv|socket|something|sorry|status|summar|support"
    r"|temporar|time|token|trie|trigger|try|unable|unauth|unavail|unexpect|unknown|upstream|went"
    r"|wrong|wait|tier|upgrad|documentation|see\b|free\b|visit)\w*"
)
# A note on a support call speaks of accounts, limits and failures too, but not in these words.
_TECHNICAL = re.compile(
    r"\b(?:api|http|gateway|server|service|internal|request\b|respons|quota|rate|token|context"
    r"|model|llm|time|overload|cuda|memory|connection|network|upstream|summar|generat|content"
    r"|prompt|input|output|json|pars|runtime|validation|auth|unauth|forbid|unexpected|unknown"
    r"|fatal|you|please|something|try again|occurred|anthropic|azure|bedrock|claude|gemini|gpt"
    r"|litellm|ollama|openai|vertex|vllm|inference|provider|backend|[45]\d\d\b)",
    re.IGNORECASE,
)
_FUNCTION_WORD = re.compile(
    r"the|and|for|has|had|have|was|were|been|are|not|too|out|you|your|our|this|that|while|with"
    r"|when|from|could|couldn|cannot|about|however|per|after|before|other"
)
_WORD = re.compile(r"[^\W\d_]{3,}")
_ADDRESS = re.compile(r"https?://\S+|\S*[\d_]\S*")
_LONGEST_MESSAGE = 600  # characters
_FEWEST_CLAIM_WORDS = 4


def why_no_summary(text: str) -> str | None:
    """Return the reason that `text` is an error message or a placeholder, or None if it is not."""
    opening = text[: 2 * _LONGEST_MESSAGE].strip(" \t\r\n\ufeff")
    if _PLACEHOLDER.fullmatch(opening.strip(_AROUND)):
        return "a placeholder, not a summary"
    if _MACHINE.match(opening) or _is_message(opening.lstrip(_AROUND + "⚠️❌")):
        return "error text, not a summary"
    return None


def _is_message(text: str) -> bool:
    """Return whether the text opens as a failure does, and then says little else."""
    labelled = _LABELLED.match(text)
    if not labelled and (len(text) > _LONGEST_MESSAGE or not _WORDED.match(text)):
        return False
    if labelled and labelled["of"] and not _TECHNICAL.search(text, 0, _LONGEST_MESSAGE):
        return False  # "Billing error: charged twice"
    said = _ADDRESS.sub(" ", text[labelled.end() if labelled else 0 :]).lower()
    words = [word for word in _WORD.findall(said) if not _FUNCTION_WORD.fullmatch(word)]
    own = sum(not _SERVICE_WORD.fullmatch(word) for word in words)
    if labelled:
        return own < _FEWEST_CLAIM_WORDS or own <= len(words) / 2
    return own <= len(words) / 6 and (len(words) <= 2 or bool(_TECHNICAL.search(text)))
