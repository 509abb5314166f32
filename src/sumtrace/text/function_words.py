"""English words that say nothing of where a statement came from."""

import re

_GRAMMAR = """
a about above across after again against all almost along already also although always am among
amongst an and another any anyone anything are aren around as at be because been before being
below beside besides between both but by can cannot could couldn d despite did didn do does doesn
doing don done down due during each either else etc even ever every few for from get gets getting
got had hadn has hasn have haven having he her here hers herself him himself his how i if in
including into is isn it its itself just let ll m many may me might mine more most much must my
myself n neither no nor not now of off on once only onto or other others our ours ourselves out
over own per re s same shall she should shouldn since so some something still such t than that the
their theirs them themselves then there these they this those though through throughout to too
toward towards under unless until up upon us ve very via was wasn we were weren what whatever when
where whereas whether which while whilst who whom whose why will with within without would wouldn
yet you your yours yourself
"""
# What people say while they think, in any language. No measure of overlap counts these.
HESITATIONS = frozenset(
    ["ah", "äh", "ähm", "eh", "erm", "euh", "hm", "hmm", "huh", "mhm", "mm", "mmm", "uh", "uhm"]
)
ENGLISH_HESITATIONS = HESITATIONS | {"er", "um", "umm"}  # these are words in German and Portuguese
# What else fills speech, and what transcribers write for noises.
_FILLERS = """
ahem alright gonna gotta kay kinda nah oh ok okay sorta wanna well yeah yep yes yup crosstalk
disfmarker inaudible nonvocalsound vocalsound
"""
# What a writer adds to join statements, to stress them, or to say that the source made them.
_PADDING = """
according accordingly actually additionally altogether apparently basically certainly clearly
consequently crucially essentially finally firstly frankly furthermore generally hence honestly
however importantly indeed interestingly lastly likewise meanwhile mention mentioned mentioning
mentions moreover nevertheless nonetheless notable notably note noted notes noteworthy noting
obviously overall particularly perhaps quite rather really regarding reportedly said say saying
says secondly similarly simply somewhat specifically stated therefore thus ultimately
"""
FUNCTION_WORDS = ENGLISH_HESITATIONS.union(f"{_GRAMMAR} {_FILLERS} {_PADDING}".split())

_TEXT = "(?:article|text|document|source|passage|author|summary|transcript|story|piece|report)"
_TELLS = (
    "(?:also |further |then |goes on to )?(?:state|report|explain|describe|discuss|highlight"
    "|indicate|suggest|conclude|emphasi[sz]e|points? out|add|note|mention|say)e?s?"
)
# Phrases that are padding as a whole, though their words are not. For lowercased text that
# starts with a space: a search skips quickly to one of a few first characters.
STOCK_PHRASES = (
    r"[\s\"“(*_—](?=[abfikmot])(?:"
    r"it(?: is|['’]s| was| should be| must be| may be) (?:also |perhaps |\w+ly )?"
    r"(?:worth \w+ing(?: out)?|(?:important|interesting|useful|crucial) to \w+(?: out)?"
    r"|(?:clear|evident|the case|pointed out|emphasi[sz]ed|reported) that)"
    rf"|(?:according to|based on|as \w+ed in) the {_TEXT}|th(?:e|is) {_TEXT} {_TELLS}"
    r"|in (?:addition|conclusion|summary|short|brief|fact|general|particular|other words|essence)"
    r"|to (?:sum up|summari[sz]e|conclude|be clear|put it \w+)|as a (?:result|matter of fact)"
    r"|(?:as|it) (?:it )?turn(?:s|ed) out|on the (?:whole|other hand)|all things considered"
    r"|at the end of the day|for (?:example|instance|what it(?: is|['’]s) worth)"
    r"|(?:bear|keep)(?:ing)? in mind|first and foremost|broadly speaking|moving on"
    r")\b"
)

# What a summary is called in German, French, Spanish, Portuguese, Italian, Dutch, Chinese and
# Japanese, and then in English too.
FOREIGN_SUMMARY_NAMES = (
    r"zusammenfassung|(?:^|un |le )résumé|resum(?:en|o|iré?)|se resume|riassunto"
    r"|puntos (?:clave|más|principales)|samenvatting|摘要|总结|要約"
)
SUMMARY_NAMES = (
    r"summar(?:y|ies|i[sz]\w+)|highlights|tl;? ?dr|overview|recap|synopsis|rundown|takeaways?"
    rf"|(?:key|main|bullet|following) points|{FOREIGN_SUMMARY_NAMES}"
)
# Words for the task of summarizing, and for the parts of a summary.
TASK_WORDS = re.compile(
    rf"{SUMMARY_NAMES}|(?:article|text|document|transcript|passage|source|content|news|call|meeting"
    r"|conversation|point|bullet|sentence|word|paragraph|section|part|item|topic|issue|action|step"
    r"|decision|detail|finding|result|answer|question|aspect|information|note|list|format|version"
    r"|reference|citation|score|count|request|user|task|instruction|help|hope|need|want|like)s?"
    r"|key|main|brief|short|concise|final|executive|next|one|following|given|based|provided?"
    r"|discussed|assigned|requested|required|needed|covered|related|detailed|proposed|json"
    r"|possible|thank|happened|sure|course|happy|glad|helpful|know|please|confidence|id|tl|dr"
)
