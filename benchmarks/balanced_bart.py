"""BART in int8 under CTranslate2, decoded greedily, as python/benchmarks/balanced_bart.py:bart.

It needs `pip install ctranslate2`, and converts the weights into the cache's folder once.
"""

from functools import cache

import ctranslate2
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

import sumtrace
from sumtrace.store.cache import cache_folder

MODEL, WINDOW = "facebook/bart-large-cnn", 1024
DECODING = {"min_decoding_length": 56, "max_decoding_length": 142, "no_repeat_ngram_size": 3}


@cache
def _loaded() -> tuple[ctranslate2.Translator, Tokenizer]:
    folder = cache_folder() / "bart-int8"
    if not folder.exists():
        ctranslate2.converters.TransformersConverter(MODEL).convert(str(folder), None, "int8")
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    return ctranslate2.Translator(str(folder), compute_type="int8"), tokenizer


def bart(text: str) -> sumtrace.Reply:
    model, tokenizer = _loaded()
    whole = tokenizer.encode(" ".join(text.split())).tokens
    seen = whole[:-1][: WINDOW - 1] + whole[-1:]
    (result,) = model.translate_batch([seen], [["<s>"]], beam_size=1, **DECODING)
    written = result.hypotheses[0]
    cut = sumtrace.Truncation(cause="the model's 1,024-token window", kept=len(seen) / len(whole))
    return sumtrace.Reply(
        text=tokenizer.decode([tokenizer.token_to_id(token) for token in written]).strip(),
        truncation=cut if cut.kept < 1 else None,
        prompt_tokens=len(seen),
        completion_tokens=len(written),
    )
