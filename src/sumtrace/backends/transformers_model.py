"""Sequence-to-sequence and chat models, run in this process by transformers."""

import functools
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from sumtrace.backends.completion import ALTERNATIVES, Completion, Form, Token
from sumtrace.backends.hub import Model, locate
from sumtrace.backends.libraries import first_line, has_torch
from sumtrace.errors import InputError, ModelError, missing_extra
from sumtrace.types.generation import Generation
from sumtrace.types.settings import Runtime
from sumtrace.types.text import Reply

_MAX_TOKENS = 256  # for a model whose own settings name no length
_WINDOW_FIELDS = ("max_encoder_position_embeddings", "max_position_embeddings", "n_positions")


@dataclass(frozen=True)
class _Loaded:
    network: Any
    tokenizer: Any


class LocalModel:
    """Loads on first use, so a run that the cache can answer never imports torch."""

    concurrency = 1

    def __init__(self, spec: str, generation: Generation, runtime: Runtime) -> None:
        if not has_torch():
            raise ModelError(missing_extra(f"hf/{spec}", "torch"))
        self._model, self._generation, self._runtime = locate(spec), generation, runtime
        self._settings: dict[str, object] = {"do_sample": bool(generation.temperature)}
        if generation.temperature:
            temperature = float(generation.temperature)  # transformers refuses an int
            self._settings |= {"temperature": temperature, "top_k": generation.top_k}
        if generation.max_tokens:
            self._settings["max_new_tokens"] = generation.max_tokens
        if generation.parameters.keys() & {"max_length", "max_new_tokens"}:
            raise InputError("Set the reply's length with --max-tokens, not --parameter.")
        self._settings |= generation.parameters

    def identity(self, seed: int, draw: int) -> object:
        chance = (seed, draw) if self._settings["do_sample"] else None
        known = self._model.name, self._model.revision, self._settings, chance
        return (*known, system) if (system := self._generation.system_prompt) else known

    def task_prefix(self) -> str | None:
        config = self._loaded.network.config
        if not config.is_encoder_decoder:
            return None
        tasks = getattr(config, "task_specific_params", None) or {}
        default = "summarize: " if "t5" in config.model_type else ""
        return str(tasks.get("summarization", {}).get("prefix", default))

    def window(self) -> int | None:
        config = self._loaded.network.config
        text = getattr(config, "encoder", None) or getattr(config, "text_config", None) or config
        sizes = [getattr(text, name, None) for name in _WINDOW_FIELDS]
        sizes.append(self._loaded.tokenizer.model_max_length)  # about 1e30 when it is not set
        return min((size for size in sizes if size and size < 1e9), default=None)

    def fits(self, prompt: str) -> bool:
        window = self.window()
        # A decoder's reply shares the window with its prompt.
        reply = 0 if self._loaded.network.config.is_encoder_decoder else self._max_tokens()
        return window is None or len(self._encode(prompt)) + reply <= window

    def complete(
        self,
        prompt: str,
        seed: int,
        *,
        logprobs: bool = False,
        max_tokens: int | None = None,
        form: Form | None = None,
    ) -> Completion:
        import torch

        from sumtrace.backends.constrained import KeepToPattern

        network, tokenizer = self._loaded.network, self._loaded.tokenizer
        ids = torch.tensor([self._encode(prompt)], device=network.device)
        start = 1 if network.config.is_encoder_decoder else ids.shape[1]  # of the reply
        limit = max_tokens or self._max_tokens()
        if not network.config.is_encoder_decoder and (window := self.window()):
            limit = max(1, min(limit, window - start))
        settings = self._settings | {"max_new_tokens": limit, "max_length": None}
        if settings["do_sample"] and settings.get("top_k") is None:
            settings["top_k"] = self._own("top_k")  # or else none: transformers would fill in 50
        if form:
            settings["logits_processor"] = [KeepToPattern(form.pattern, tokenizer, start)]
        try:
            with torch.random.fork_rng():
                torch.manual_seed(seed)
                output = network.generate(
                    input_ids=ids,
                    attention_mask=torch.ones_like(ids),
                    return_dict_in_generate=True,
                    output_logits=logprobs,
                    **settings,
                )
        except (ValueError, TypeError) as error:
            raise InputError(f"{self._model.name} refuses these settings: {error}") from error
        except RuntimeError as error:
            raise ModelError(f"{self._model.name} failed: {error}") from error
        written = output.sequences[0, start:]
        reply = Reply(
            text=tokenizer.decode(written, skip_special_tokens=True).strip(),
            prompt_tokens=ids.shape[1],
            completion_tokens=len(written),
            unfinished=len(written) >= limit,
        )
        tokens = []
        for token, logits in zip(written, output.logits or (), strict=False):
            top = logits[0].float().log_softmax(-1).topk(ALTERNATIVES)
            texts = [tokenizer.decode([index]) for index in top.indices.tolist()]
            alternatives = tuple(zip(texts, top.values.tolist(), strict=True))
            tokens.append(Token(tokenizer.decode([token], skip_special_tokens=True), alternatives))
        return Completion(reply, tuple(tokens))

    @property
    def _loaded(self) -> _Loaded:
        return _load(self._model, self._runtime)

    def _own(self, setting: str) -> int | None:
        """Return what the model's generation config sets, as against the library's defaults."""
        value: int | None = self._loaded.network.generation_config.to_diff_dict().get(setting)
        return value

    def _max_tokens(self) -> int:
        if self._generation.max_tokens:
            return self._generation.max_tokens
        own, length = self._own("max_new_tokens"), self._own("max_length")
        if self._loaded.network.config.is_encoder_decoder:
            # 20 is what older releases of transformers fill in. The length counts a start token.
            return own or (length - 1 if length and length > 20 else _MAX_TOKENS)
        window = self.window()  # some allow a reply all of it, which leaves none for a document
        return min(own, window // 2) if own and window else own or _MAX_TOKENS

    def _encode(self, prompt: str) -> list[int]:
        tokenizer = self._loaded.tokenizer
        for added in tokenizer.added_tokens_decoder.values():
            if added.special:  # "</s>" in a document is text, not the end of the input
                prompt = prompt.replace(added.content, f"{added.content[0]} {added.content[1:]}")
        text = _with_system_prompt(tokenizer, self._generation.system_prompt, prompt)
        plain = not tokenizer.chat_template
        return list(tokenizer(text, add_special_tokens=plain, verbose=False)["input_ids"])


def _with_system_prompt(tokenizer: Any, system: str | None, prompt: str) -> str:
    """Lay out the model's input. With no system role, the system prompt opens the user's turn."""
    from jinja2 import TemplateError

    joined = f"{system}\n\n{prompt}" if system else prompt
    if not tokenizer.chat_template:
        return joined

    def chat(**turns: str) -> str:
        messages = [{"role": role, "content": text} for role, text in turns.items()]
        return str(
            tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)
        )

    if system:
        with suppress(TemplateError):
            if system.strip() in (text := chat(system=system, user=prompt)):
                return text
    return chat(user=joined)


@functools.lru_cache(maxsize=2)  # a summarizer and a judge take turns
def _load(model: Model, runtime: Runtime) -> _Loaded:
    import torch
    import transformers

    if runtime.device == "cuda" and not torch.cuda.is_available():
        raise ModelError("--device cuda was given, but torch finds no GPU. Use --device cpu.")
    gpu = runtime.device != "cpu" and torch.cuda.is_available()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if runtime.threads:
        torch.set_num_threads(runtime.threads)
    where = str(model.folder or model.name)
    options = {"revision": None if model.folder else model.revision, "trust_remote_code": False}
    try:
        config = transformers.AutoConfig.from_pretrained(where, **options)
        kind = (
            transformers.AutoModelForSeq2SeqLM
            if config.is_encoder_decoder
            else transformers.AutoModelForCausalLM
        )
        network = kind.from_pretrained(
            where, use_safetensors=True, dtype="auto" if gpu else torch.float32, **options
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(where, **options)
        if not network.can_generate() or _only_encodes(config):
            raise ValueError("it does not write text.")
        return _Loaded(network.to("cuda" if gpu else "cpu"), tokenizer)
    except Exception as error:  # transformers raises many kinds, its HTTP library's among them
        raise ModelError(
            f"Cannot load the model {model.name}: {first_line(error)} An hf/ system is a "
            "sequence-to-sequence or chat model with safetensors weights."
        ) from error


def _only_encodes(config: Any) -> bool:
    """Tell a model such as BERT, which transformers would give an untrained head to write with."""
    writers = ("CausalLM", "LMHeadModel", "ConditionalGeneration")
    names = config.architectures or writers
    return not config.is_encoder_decoder and not any(name.endswith(writers) for name in names)
