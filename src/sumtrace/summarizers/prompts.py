"""Prompt templates, and the prompts and settings of Rahimi et al., Appendix H."""

import re
from dataclasses import replace
from itertools import groupby
from pathlib import Path, PurePath
from typing import Any

from sumtrace.errors import InputError
from sumtrace.reading.decoding import readable
from sumtrace.types.generation import PROMPTS, Generation
from sumtrace.types.reading import UTF8
from sumtrace.types.text import Source

SENTENCES = 3
DEFAULT = "Summarize the following text in {sentences} sentences.\n\n{document}"

_ROLE = "You are a professional summarizer. "
# The paper gives max tokens only as "50-250, by dataset", so each preset's figure is ours.
PRESETS = {
    "cnndm": (_ROLE + DEFAULT, 3, 150),
    "xsum": (_ROLE + DEFAULT, 1, 50),
    "samsum": (_ROLE + DEFAULT, 1, 50),
    "arxiv": (_ROLE + "Summarize the scientific paper. Paper: {document}", None, 250),
    "govreport": (_ROLE + "Summarize the government report. Report: {document}", None, 250),
    "multinews": (
        _ROLE + "Summarize each article news in a coherent manner. Paper: {document}",
        None,
        250,
    ),
    "pair": (
        _ROLE + "The following are two unrelated articles. Summarize the key point of each "
        "article in a coherent manner.\n\n{articles}",
        None,
        250,
    ),
}
_FIELD = re.compile(r"\{(document|articles|sentences)\}")
_INPUT_FIELDS = ("{document}", "{articles}")


def read_prompts(generation: Generation) -> Generation:
    """Return `generation` with the text of each prompt in place of its file."""
    for name in PROMPTS:
        if path := getattr(generation, f"{name}_file"):
            read: dict[str, Any] = {name: _read(Path(path).expanduser()), f"{name}_file": None}
            generation = replace(generation, **read)
    return generation


def has_presets_limit(generation: Generation) -> bool:
    """Tell whether the limit on a reply's tokens is a preset's, and not the user's own."""
    return generation.prompt in PRESETS and generation.max_tokens is None


def resolve(generation: Generation) -> Generation:
    """Read the prompts' files, fill in a preset under the user's own settings, and check all."""
    generation = read_prompts(generation)
    prompt = generation.prompt
    if prompt in PRESETS:
        template, sentences, max_tokens = PRESETS[prompt]
        return replace(
            generation,
            prompt=template,
            sentences=generation.sentences or sentences,
            temperature=0.3 if generation.temperature is None else generation.temperature,
            top_k=generation.top_k or 50,
            max_tokens=generation.max_tokens or max_tokens,
        )
    if prompt is None or any(field in prompt for field in _INPUT_FIELDS):
        return generation
    if unknown := re.search(r"\{\w+\}", _FIELD.sub("", prompt)):
        raise InputError(f"The prompt has {unknown[0]}. Write {{document}} where the text goes.")
    if prompt.isascii() and len(prompt.split()) < 2:
        hint = "Give a file with --prompt-file" if PurePath(prompt).suffix else "Write {document}"
        raise InputError(
            f"The prompt {prompt!r} is not a preset ({', '.join(PRESETS)}). "
            f"{hint} for a template of your own."
        )
    return replace(generation, prompt=prompt.rstrip() + "\n\n{document}")


def _read(path: Path) -> str:
    try:
        with readable(path):
            text = path.read_text(encoding=UTF8)
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: save the prompt as UTF-8.") from error
    if not text.strip():
        raise InputError(f"{path}: it is empty. Write the prompt in it.")
    return text


def instruction(template: str, generation: Generation) -> str:
    """Return all that a model is told before the document, from its system prompt on."""
    before = re.split("|".join(map(re.escape, _INPUT_FIELDS)), template)[0]
    before = before.replace("{sentences}", str(generation.sentences or SENTENCES))
    return f"{generation.system_prompt or ''}\n{before}".strip()


def render(template: str, source: Source, sentences: int | None, end: int | None = None) -> str:
    """Fill `template` with `source.text[:end]`, in one pass, so that its braces stay."""
    text = source.text[:end]

    def fill(field: re.Match[str]) -> str:
        if field[1] == "sentences":
            return str(sentences or SENTENCES)
        return text if field[1] == "document" else _labelled(source, text)

    return _FIELD.sub(fill, template)


def _labelled(source: Source, text: str) -> str:
    parts = [list(part) for _, part in groupby(source.sentences, lambda sentence: sentence.part)]
    articles = [text[part[0].start : part[-1].end] for part in parts]
    return "\n".join(f"Article {n}: {article}" for n, article in enumerate(articles, 1) if article)
