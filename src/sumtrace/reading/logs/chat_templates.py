"""The user's turn in a prompt that was logged after a chat template made one text of it."""

import re

# ChatML, Llama 3, Gemma, Phi and Zephyr, then Llama 2 and Mistral.
_OPENS = re.compile(
    r"<\|im_start\|>user\b|<\|start_header_id\|>user<\|end_header_id\|>|<start_of_turn>user\b"
    r"|<\|user\|>|\[INST\]|<</SYS>>"
)
_CLOSES = re.compile(r"<\|(?:im_end|eot_id|end|assistant)\|>|<end_of_turn>|</s>|\[/INST\]")
_OPENS_IN_WORDS = re.compile(r"^(?:### )?(?:user|human): ?", re.IGNORECASE | re.MULTILINE)
_CLOSES_IN_WORDS = re.compile(r"\n(?:### )?(?:assistant|ai):\s*\Z", re.IGNORECASE)


def user_turn(prompt: str) -> tuple[int, int]:
    """Return where the user's last turn starts and ends: the whole prompt, if it has no template.

    "User:" may be a speaker in the source, so it counts only if the prompt awaits the assistant.
    """
    if prompt.lstrip().startswith(("<", "[INST]")) and (opened := list(_OPENS.finditer(prompt))):
        closing = _CLOSES.search(prompt, opened[-1].end())
        return opened[-1].end(), closing.start() if closing else len(prompt)
    closing = _CLOSES_IN_WORDS.search(prompt, max(0, len(prompt) - 40))
    if closing and (opening := _OPENS_IN_WORDS.search(prompt)):
        return opening.end(), closing.start()
    return 0, len(prompt)
