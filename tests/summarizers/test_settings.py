"""Systems with settings of their own, in Python and in a TOML file."""

import pickle
import shlex

import pytest

import sumtrace
from sumtrace.errors import InputError
from sumtrace.summarizers.flags import generation_flags
from sumtrace.summarizers.registry import load_systems
from sumtrace.summarizers.system import System, read_systems
from sumtrace.types.generation import Generation
from sumtrace.types.settings import Runtime

TEXT = "Pears came late. Plums were cheap. Figs sold out. Limes were lost."


def load(systems, processes=1, **shared):
    options = {"seed": 0, "runtime": Runtime(), "cache": False, "processes": processes}
    return load_systems(systems, Generation(**shared), **options)


def test_a_systems_own_settings_go_over_the_runs():
    shared = Generation(prompt_file="all.txt", sentences=2, parameters={"a": 1, "b": 1}, retries=9)
    own = System("lead", prompt="Be brief.", parameters={"b": 2}, retries=4).generation(shared)
    assert own == Generation(
        prompt="Be brief.", sentences=2, parameters={"a": 1, "b": 2}, retries=4
    )


def test_balanced_by_name_starts_from_that_systems_settings():
    systems = {
        "short": System("lead", sentences=1, top_k=5),
        "fixed": System("balanced/short", top_k=7),
    }
    fixed = load(systems)["fixed"]
    assert (fixed.spec, fixed.blueprint.generation) == (
        "balanced/lead",
        Generation(sentences=1, top_k=7),
    )


def test_a_systems_own_rate_limit_is_shared_among_processes():
    loaded = load({"a": System("lead", requests_per_minute=60)}, processes=4)
    assert loaded["a"].blueprint.generation.requests_per_minute == 15


def test_a_worker_needs_no_prompt_file(tmp_path):
    (file := tmp_path / "p.txt").write_text("Be brief.")
    sent = pickle.dumps(load({"a": System("lead", system_prompt_file=file)}, prompt_file=file))
    file.unlink()
    generation = pickle.loads(sent)["a"].blueprint.generation
    assert generation.prompt == generation.system_prompt == "Be brief."


def test_a_summarizer_object_sees_sentences_and_may_return_text():
    class Last:
        def summarize(self, source):
            return source.sentences[-1].text

    result = sumtrace.summarize(TEXT, Last())
    assert (result.system, result.summary, result.usage.calls) == ("Last", "Limes were lost.", 1)
    with pytest.raises(InputError, match=r"Pass an object of it: Last\(\)"):
        sumtrace.summarize(TEXT, Last)


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("", "names no system"),
        ("[a", "not valid TOML"),
        ("[a]\nspec = 'lead'\n[a]\nspec = 'tail'", "not valid TOML"),
        ("spec = 'lead'", "spec is not a table"),
        ("[a]\nprompt = 'Be brief.'", r"\[a\]: it has no spec"),
        ("[gpt-4.1]\nspec = 'lead'", r'\["gpt-4.1"\]'),
        ("[a]\nspec = 'lead'\nsystem-prompt = 'x'", "Did you mean system_prompt"),
        ("[a]\nspec = 'lead'\ntop_p = 0.9", "under parameters"),
        ("[a]\nspec = 'lead'\nsentences = 'two'", "sentences should be a valid integer, not str"),
        ("[a]\nspec = 'lead'\nsentences = 0", r"\[a\]: sentences must be 1 or more"),
        ("[a]\nspec = 'lead'\nprompt = 'x y'\nprompt_file = 'p'", "not both"),
        ("[a]\nspec = 'lead'\nprompt_file = 'absent.txt'", r"\[a\].*absent.txt: there is no such"),
        ("[a]\nspec = 'gpt'", r"\[a\]: There is no system"),
        ("[a]\nspec = 'balanced/b'\n[b]\nspec = 'balanced/a'", "balanced already"),
        ("[reference]\nspec = 'lead'", "taken"),
    ],
)
def test_a_bad_file_names_the_cause(tmp_path, toml, message):
    (tmp_path / "s.toml").write_text(toml)
    with pytest.raises(InputError, match=message):
        load(read_systems(tmp_path / "s.toml"))


def test_a_file_from_windows_reads_as_a_clean_one(tmp_path):
    (tmp_path / "s.toml").write_bytes(b'\xef\xbb\xbf[a]\r\nspec="lead"\r\nprompt="""x\r\ny"""\r\n')
    (system,) = read_systems(tmp_path / "s.toml")
    assert (system.name, system.settings) == ("a", {"prompt": "x\ny"})


def test_summarize_picks_one_system_of_a_file(tmp_path, cli):
    (source := tmp_path / "a.txt").write_text(TEXT)
    (file := tmp_path / "s.toml").write_text("[a]\nspec='lead-1'\n[b]\nspec='tail'\nsentences=1")
    assert cli("summarize", source, "--systems", file, "--system", "b").stdout == (
        "Limes were lost.\n"
    )
    assert "choose one with --system: a, b" in cli("summarize", source, "--systems", file).stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--parameter a=1 --parameter a=2", "given twice"),
        ("--prompt x --prompt-file {}", "--prompt or --prompt-file, not both"),
        ("--system-prompt x --system-prompt-file {}", "--system-prompt-file, not both"),
    ],
)
def test_no_flag_replaces_another_in_silence(tmp_path, cli, flags, message):
    (source := tmp_path / "a.txt").write_text(TEXT)
    result = cli("summarize", source, *flags.format(source).split())
    assert result.exit_code == 2
    assert message in result.stderr


def test_stored_flags_hold_no_secret_and_without_text_no_prompt():
    generation = Generation(
        prompt="Sum up {document}",
        base_url="https://me:hush@example.com/v1",
        api_key_env="sk_hush",
        parameters={"api_key": "hush", "top_p": 0.9},
    )
    assert shlex.join(generation_flags(generation, keep_text=True)) == (
        "--prompt 'Sum up {document}' --parameter api_key=VALUE --parameter top_p=0.9 "
        "--base-url YOUR_URL --api-key-env YOUR_VARIABLE"
    )
    assert generation_flags(generation, keep_text=False)[:2] == ("--prompt", "YOUR_PROMPT")
