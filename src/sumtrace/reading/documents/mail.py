"""An e-mail's file into its text: who wrote it, to whom and about what, and then its body."""

import gzip
import logging
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import EmailMessage
from pathlib import Path
from typing import Any

from sumtrace.errors import InputError
from sumtrace.reading.decoding import readable
from sumtrace.reading.documents.web import html_text
from sumtrace.reading.notes import Notes
from sumtrace.text.limits import refuse_over

MAIL_BYTES = 100_000_000  # with its attachments

_SHOWN = ("From", "To", "Cc", "Date", "Subject")


def mail_text(path: Path, notes: Notes) -> str:
    """Read an .eml file, whose parts each name their own encoding."""
    with readable(path), (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
        data = file.read(MAIL_BYTES + 1)
    refuse_over(MAIL_BYTES, len(data), f"{path}: it", "bytes")
    try:
        message = message_from_bytes(
            data.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=policy.default
        )
        headers = [f"{name}: {message[name]}" for name in _SHOWN if message[name]]
        bodies = [text.strip() for text in _bodies(message, str(path), notes) if text.strip()]
    except (LookupError, UnicodeError, RecursionError, ValueError, AttributeError) as error:
        raise InputError(f"{path}: it is not an e-mail that can be read ({error}).") from error
    if not message.keys():
        raise InputError(f"{path}: it is not an e-mail, as it has no headers. Name it .txt.")
    if not bodies:
        raise InputError(f"{path}: the e-mail has no text. Save its attachment, and give that.")
    return "\n\n".join(headers + bodies).replace("\r\n", "\n")


def _bodies(part: EmailMessage, where: str, notes: Notes) -> Iterator[str]:
    """Yield each text that a mail program would show, and those of forwarded messages."""
    inner: Any = part.get_payload()
    if part.get_content_type() == "multipart/alternative" and part.is_multipart():
        # One text in several forms, the plainest first.
        forms = (list(_bodies(form, where, notes)) for form in inner)
        yield from next((texts for texts in forms if "".join(texts).strip()), ())
    elif part.is_multipart():
        for each in inner:
            yield from _bodies(each, where, notes)
    elif part.is_attachment() or part.get_content_type() not in ("text/plain", "text/html"):
        if part.get_content_maintype() != "image":
            notes.once(where, "an e-mail's attachments are left out", logging.WARNING)
    else:
        payload: Any = part.get_payload(decode=True)
        # UTF-8 is ASCII too, and is often sent under that name or none.
        charset = part.get_content_charset("utf-8").replace("us-ascii", "utf-8")
        text = payload.decode(charset, "replace")
        yield html_text(text, where) if part.get_content_subtype() == "html" else text
