"""Labelled sets as their publishers lay them out, converted to the rows that sumtrace reads."""

import html
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import ZipFile

Rows = Iterator[dict[str, Any]]

_CITATION = re.compile(r"Citation Text:(.*?)\|\s*Reference Offset:(.*?)\|", re.DOTALL)
_SENTENCE = re.compile(r'<S sid\s*=\s*"(\d*)"[^>]*>(.*?)</S>', re.DOTALL)


def sourcesum(path: Path) -> Rows:
    """Yield a row for each summary sentence. A source has the votes of two annotators or more."""
    for entry in json.loads(path.read_bytes()):
        votes = [sum(sentence["label"]) for sentence in entry["annotations"]]
        yield {
            "id": entry["id"],
            "document_id": entry["original_id"],
            "document_sentences": [sentence["sentence"] for sentence in entry["annotations"]],
            "summary_sentence": entry["gen_summary"],
            "sources": [index for index, count in enumerate(votes) if count >= 2],
            "votes": votes,
        }


def qags(cnndm: Path, xsum: Path) -> Rows:
    """Yield a row for each summary sentence, which is supported if most workers said so."""
    for corpus, path in (("cnndm", cnndm), ("xsum", xsum)):
        for number, line in enumerate(path.read_bytes().splitlines()):
            entry = json.loads(line)
            for index, judged in enumerate(entry["summary_sentences"]):
                votes = [vote["response"] == "yes" for vote in judged["responses"]]
                yield {
                    "id": f"qags-{corpus}-{number}-{index}",
                    "document": entry["article"],
                    "summary_sentence": judged["sentence"],
                    "supported": 2 * sum(votes) > len(votes),
                    "votes_supported": sum(votes),
                    "votes": len(votes),
                }


def contractnli(path: Path) -> Rows:
    """Yield a row for each contract of the dev split. Its claims are the statements it entails."""
    with ZipFile(path) as archive:
        split = json.loads(archive.read("contract-nli/dev.json"))
    for contract in split["documents"]:
        text, found = contract["text"], contract["annotation_sets"][0]["annotations"]
        yield {
            "document_id": str(contract["id"]),
            "document_sentences": [" ".join(text[a:b].split()) for a, b in contract["spans"]],
            "claims": [
                {
                    "summary_sentence": split["labels"][key]["hypothesis"],
                    "sources": sorted(label["spans"]),
                }
                for key, label in found.items()
                if label["choice"] == "Entailment"
            ],
        }


def clscisumm(*files: Path) -> Rows:
    """Yield a row for each cited paper, from its text and then the passages that cite it.

    Many of the files are not well-formed XML, so their sentences are found by pattern.
    """
    for paper, labels in zip(files[::2], files[1::2], strict=True):
        sentences = _SENTENCE.findall(paper.read_bytes().decode(errors="replace"))
        if not sentences:
            raise ValueError(f"{paper.name} has no sentences")
        index = {number: place for place, (number, _) in enumerate(sentences)}
        claims = [
            {
                "summary_sentence": _plain(citing),
                "sources": sorted({index[n] for n in re.findall(r"\d+", cited) if n in index}),
            }
            for citing, cited in _CITATION.findall(labels.read_bytes().decode(errors="replace"))
        ]
        yield {
            "document_id": paper.stem,
            "document_sentences": [_plain(text) for _, text in sentences],
            "claims": [claim for claim in claims if all(claim.values())],
        }


def _plain(markup: str) -> str:
    return " ".join(html.unescape(re.sub(r"</?S\b[^>]*>", " ", markup)).split())
