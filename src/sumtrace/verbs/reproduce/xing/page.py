"""Xing et al.'s tables and figure: an evaluation's page, with the search for beta."""

from dataclasses import replace

from sumtrace.reporting.outline import Notice, Page, Section
from sumtrace.reporting.parts import about, counted
from sumtrace.reporting.tables import COUNT, PERCENT, Number, Table
from sumtrace.verbs.reproduce.result import XingRuns
from sumtrace.verbs.train.page import evaluation_page

_ORDER_EFFECT = (
    "An order effect is the share of picks from the first of two articles minus that from the "
    "second, over both orders: 0 if order does not matter, and 1 for Lead."
)


def xing_page(runs: XingRuns) -> Page:
    page, first = evaluation_page(runs.evaluation), next(iter(runs.models.values()))
    seeds = len({model.recipe.seed for model in runs.models.values()})
    search = Table(
        "beta-search",
        f"The search for beta, on validation documents: {runs.beta:g} was chosen",
        tuple(
            {
                "beta": f"{trial.beta:g}",
                "balanced ROUGE": Number(trial.rouge, ".2f"),
                "last adversary's accuracy": Number(trial.adversary_accuracy, PERCENT),
                "order effect": Number.of(trial.order_effect, "z.2f"),
            }
            for trial in runs.beta_search
        ),
        f"The paper chose 0.9. {_ORDER_EFFECT}",
        brief=True,
    )
    effects = Table(
        "order-effects",
        f"Order effects on {next(iter(runs.evaluation.corpora))}",
        tuple(
            {"system": name, "order effect": Number.of(effect, "z.2f")}
            for name, effect in runs.order_effects.items()
        ),
        f"Of each strategy's first seed. The paper does not measure them. {_ORDER_EFFECT}",
        brief=True,
    )
    models = Table(
        "models",
        "The models",
        tuple(
            {
                "model": name,
                "documents seen": Number(model.recipe.documents_seen, COUNT),
                "balanced ROUGE": Number(model.history[-1].rouge, ".2f"),
                "gate": Number(model.history[-1].gate),
            }
            for name, model in runs.models.items()
        ),
        "Each is saved in the folder `models`. The gate is learned-mixin's, in its last round.",
        folded=True,
    )
    settings = {
        "version": first.version,
        "splitter": runs.evaluation.splitter,
        "preset": first.recipe.preset,
        "vectors": first.architecture.vectors,
        "seed": runs.evaluation.seed,
    }
    skipped = [skip for corpus in runs.evaluation.corpora.values() for skip in corpus.skipped]
    one_seed = Notice("With one seed, a gap may be the luck of training. Raise --seeds.")
    return replace(
        page,
        kind="Reproduction",
        lede=(
            f"The {first.recipe.preset} preset was trained on "
            f"{counted(first.recipe.documents, 'document')}, with {counted(seeds, 'seed')} for "
            "basic, shuffling and adversarial. The paper trained its larger network on 204,045, so "
            "compare gaps, not scores."
            + " The claims' intervals on ROUGE cover seeds as well as documents, and the tables' "
            "only documents." * (seeds > 1)
        ),
        caveats=[*page.caveats, *[one_seed] * (seeds == 1)],
        sections=[*page.sections, Section("training", "Training", [search, effects, models])],
        details=[about(settings.items(), skipped)],
    )
