"""A verb's --help: the few flags that most people need, and then the rest under headings."""

import click
import cloup

_FIRST = {
    "trace": "--key-points --entailment --method --html --json",
    "audit": "--system --key-points --out --limit --details --json",
    "swap": "--system --slots --limit --out --details --json",
    "quality": "--system --metric --limit --out --details --json",
    "validate": "--method --compare --sheet --limit --out --json",
    "summarize": "--system --prompt --sentences --json",
    "train": "--out --adapt-to --lead-prior --strategy --preset --json",
    "evaluate": "--system --adapt-to --limit --out --json",
    "reproduce": "--corpus --system --limit --out --dry-run --json",
}
# Each heading names its flags, or the start of several, and the settings that `gathered` fills.
# A new flag among those of a settings object needs no line here.
_HEADINGS = {
    "Reading the input": "reading --turn --encoding --limit --balance --language --validation",
    "Systems to run": "systems generation --system --systems --sentences --export --replies",
    "Model servers": """judge --base-url --api-key-env --concurrency --requests-per-minute
        --retries --timeout""",
    "Key points and errors": (
        "--key-points --kinds --entailment --entailment-documents --points-out"
    ),
    "Comparing": "comparison design --baseline --references --draws --no-probe",
    "Tracing": "method --method --window",
    "Correcting by labels": "--label --verify",
    "Quality scores": "scoring --quality",
    "Training": "training --from --selection --preset --vectors --epochs --rounds --beta --seeds",
    "Output": "--out --overwrite --no-text --details --json --html",
    "Where and how it runs": "runtime engine --no-cache --seed",
}


def under_headings(verb: str, command: click.Command) -> click.Command:
    """Return `command` with its flags in groups. A verb with few flags keeps its one list."""
    if verb not in _FIRST:
        return command
    groups = {title: cloup.OptionGroup(title) for title in ("Most used", *_HEADINGS)}
    for option in command.params:
        first = option.opts[0] in _FIRST[verb].split()
        vars(option)["group"] = groups.get("Most used" if first else _heading(option))
    grouped = cloup.Command(
        verb, params=command.params, callback=command.callback, help=command.help
    )
    grouped.option_groups.sort(key=list(groups.values()).index)
    return grouped


def _heading(option: click.Parameter) -> str:
    """Go by the flag itself, then by its settings object, and then by the start of its name."""
    headings = {word: title for title, words in _HEADINGS.items() for word in words.split()}
    flag = option.opts[0]
    starts = (word for word in headings if flag.startswith(word))
    found = (headings.get(word) for word in (flag, getattr(option, "gathered_into", ""), *starts))
    return next(filter(None, found), "")
