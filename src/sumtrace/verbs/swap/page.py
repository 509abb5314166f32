"""What reordering the input did."""

from dataclasses import asdict

from sumtrace.reporting.charts import Curve, Curves, Intervals, Slots
from sumtrace.reporting.outline import Chart, Finding, Notice, Page, Part, Remark, Section
from sumtrace.reporting.parts import about, certainty, counted, headline
from sumtrace.reporting.tables import (
    COUNT,
    P_VALUE,
    PERCENT,
    POINTS,
    SIGNED,
    Mood,
    Number,
    Rows,
    Table,
)
from sumtrace.verbs.swap.advice import next_step
from sumtrace.verbs.swap.orders import Orders
from sumtrace.verbs.swap.result import Swap, SystemSwap

_VERDICTS: dict[str, tuple[str, Mood]] = {
    "primacy": ("Favours the first text", "bad"),
    "recency": ("Favours the last text", "bad"),
    "skips_middle": ("Skips the middle", "bad"),
    "favours_middle": ("Favours the middle", "bad"),
    "equivalent": ("No order effect", "good"),
    "inconclusive": ("Order effect unclear", "unsure"),
}


def swap_page(swap: Swap) -> Page:
    unit = "pair" if swap.design.slots == 2 else "group"
    findings = [_finding(swap, name, unit) for name in swap.systems]
    effects: list[Part] = [_effects(swap), _effects_table(swap, unit), _noise_table(swap)]
    return Page(
        kind="Order experiment",
        headline=headline(
            findings, "depend{s} on the input's order", "ignore{s} the input's order"
        ),
        lede=(
            f"Each system summarized {counted(swap.groups, unit)} of {swap.design.pieces} in "
            f"{swap.design.slots} orders, so that each text took each slot, or place in the "
            "input, once. The order effect is a text's share of the summary when it comes first, "
            "minus its share when it comes last."
        ),
        caveats=[Notice(note, name) for name, s in swap.systems.items() for note in s.caveats],
        findings=findings,
        sketch_key="even coverage of the input",
        warnings=swap.warnings,
        withheld=not swap.keep_text,
        browsing=Orders(list(swap.systems), swap.design.slots),
        details=[
            Section("effect", "Order effect", effects),
            Section("slots", "Slots", [_slots(swap), _along(swap), _slots_table(swap)]),
            Section("inside", "Inside a document", [_histograms(swap), _paper_table(swap)]),
            about(
                [*swap.signature, ("corpus", swap.corpus), *asdict(swap.design).items()],
                swap.skipped,
                {name: system.usage for name, system in swap.systems.items()},
            ),
        ],
    )


def _whole_input(system: SystemSwap) -> tuple[Curve, Curve]:
    shares = [share for slot in system.slots for share in slot.histogram]
    return Curve([share * len(shares) for share in shares]), Curve([1.0] * len(shares), "muted")


def _finding(swap: Swap, name: str, unit: str) -> Finding:
    system = swap.systems[name]
    label, mood = _VERDICTS[system.verdict]
    sample = counted(system.groups, unit)
    sure = certainty(system.order_effect, POINTS, "The order effect", sample)
    if system.middle_effect and system.verdict.endswith("middle"):
        sure = certainty(system.middle_effect, POINTS, "The inner slots' gain", sample)
    remarks, step = [Remark("How sure", sure)], next_step(swap, name, unit)
    return Finding(name, label, mood, system.finding, (), remarks, step, _whole_input(system))


def _effects(swap: Swap) -> Chart:
    systems, margin = swap.systems.items(), swap.design.margin
    ends = [(name, Number.of(s.order_effect, POINTS)) for name, s in systems]
    middles = [(n, Number.of(s.middle_effect, POINTS)) for n, s in systems if s.middle_effect]
    panels = [Intervals("Order effect", ends, margin), Intervals("Middle effect", middles, margin)]
    return Chart(
        "order-effects",
        "How much the order matters",
        [panel for panel in panels if panel.rows],
        "Above zero, the first text wins (primacy); below zero, the last (recency). "
        + "The middle effect is the inner slots' share minus an even one. " * bool(middles)
        + f"An effect within the margin (±{100 * margin:g} points) is too small to matter.",
        {"main": "95% interval", "band": "margin"},
    )


def _slots(swap: Swap) -> Chart:
    panels = [
        Slots(name, [Number.of(slot.share, PERCENT) for slot in system.slots])
        for name, system in swap.systems.items()
    ]
    note = "Every text takes every slot, so without an effect of order the line is flat."
    title = "Each slot's share of the summary"
    return Chart("slots", title, panels, note, {"main": "the system", "muted": "an even share"})


def _along(swap: Swap) -> Chart:
    return Chart(
        "input-density",
        "Where in the whole input the summaries come from",
        [Curves(name, _whole_input(system)) for name, system in swap.systems.items()],
        "The slots, laid end to end. At 1×, a stretch gets just its even share of the summary.",
        {"main": "the system", "muted": "even coverage"},
    )


def _histograms(swap: Swap) -> Chart:
    panels = [
        Curves(
            f"{name}: Doc{number}",
            [Curve(each.histogram_first), Curve(each.histogram_second, "second")],
            shares=True,
        )
        for name, system in swap.systems.items()
        for number, each in enumerate(system.paper or (), 1)
    ]
    return Chart(
        "swap-histograms",
        "Where inside a document, in each order",
        panels,
        "Doc1 and Doc2 are the two texts of a pair, as in Figure 4 of Rahimi et al. Where the "
        "histograms overlap, order does not change which part of a text is used. A flat line at "
        "zero means that the text was never used in that slot.",
        {"main": "when it comes first", "second": "when it comes second"},
    )


def _effects_table(swap: Swap, unit: str) -> Table:
    rows: Rows = tuple(
        {
            "system": name,
            "verdict": each.verdict,
            "groups": Number(each.groups, COUNT),
            "order effect": Number.of(each.order_effect, POINTS),
            "p": Number(each.order_effect.p, P_VALUE),
            "middle effect": Number.of(each.middle_effect, POINTS),
        }
        for name, each in swap.systems.items()
    )
    note = f"Brackets hold 95% intervals over the {unit}s. p is adjusted for the number of systems."
    return Table("order-effects", "Order effects", rows, note, folded=True, brief=True)


def _noise_table(swap: Swap) -> Table:
    rows: Rows = tuple(
        {
            "system": name,
            "groups": Number(each.groups, COUNT),
            "moved by a rerun": Number.of(each.same_order, PERCENT),
            "moved by reordering": Number.of(each.other_order, PERCENT),
            "excess": Number.of(each.excess, POINTS),
            "p": Number(each.excess.p, P_VALUE),
            "rerun overlap": Number(each.overlap_same_order.value),
            "reordered overlap": Number(each.overlap_other_order.value),
        }
        for name, system in swap.systems.items()
        if (each := system.noise_floor)
    )
    note = (
        "How much of a summary moves between texts when the same input is run again, and when it "
        "is reordered. Overlap is the Jaccard index of the source sentences used, from 0 to 1."
    )
    return Table("noise-floor", "Noise floor", rows, note, folded=True, brief=True)


def _slots_table(swap: Swap) -> Table:
    rows: Rows = tuple(
        {"system": name, "slot": Number(number, COUNT), "share": Number.of(slot.share, PERCENT)}
        for name, system in swap.systems.items()
        for number, slot in enumerate(system.slots, 1)
    )
    return Table("slots", "Every slot, in numbers", rows, folded=True, brief=swap.design.slots > 2)


def _paper_table(swap: Swap) -> Table:
    rows: Rows = tuple(
        {
            "system": name,
            "document": f"Doc{number}",
            "measure": measure,
            "pairs": Number(test.pairs, COUNT),
            "first": Number(test.first),
            "second": Number(test.second),
            "difference": Number(test.difference, SIGNED),
            "p": Number(test.p, P_VALUE),
        }
        for name, system in swap.systems.items()
        for number, each in enumerate(system.paper or (), 1)
        for measure, test in (("sentences used", each.sentences), ("position", each.position))
        if test
    )
    note = (
        "Tables 3 and 4 of Rahimi et al. The difference is second minus first, so its sign is the "
        "opposite of the order effect's. p is not adjusted."
    )
    return Table("paired-tests", "Paired t-tests", rows, note, folded=True)
