"""The figures that Rahimi et al. print, by corpus and then by model or method."""

Printed = dict[str, dict[str, tuple[float | None, ...]]]

MODELS = ("GPT-3.5", "Llama-3.2", "Mistral", "Phi-3", "Qwen")


def _by_model(*rows: str) -> dict[str, tuple[float | None, ...]]:
    """Read a row for each of MODELS. A figure printed as "<0.001" is written 0."""
    return {model: tuple(map(float, row.split())) for model, row in zip(MODELS, rows, strict=True)}


# Precision, NDCG and EMD
TABLE_1: Printed = {
    "xsum": {
        "paper": (0.78, 0.86, 0.05),
        "bigram": (0.50, 0.67, 0.14),
        "bertscore": (0.69, 0.77, 0.06),
    },
    "cnn": {
        "paper": (0.78, 0.91, 0.07),
        "bigram": (0.59, 0.85, 0.10),
        "bertscore": (0.72, 0.85, 0.09),
    },
}
# The same. The paper names no corpus, but its first row is Table 1's for XSum.
TABLE_7: Printed = {
    "xsum": {
        "paper": (0.776, 0.857, 0.054),
        "paper:p75": (0.663, 0.809, 0.074),
        "paper:p80": (0.707, 0.819, 0.060),
        "paper:otsu": (0.653, 0.849, 0.086),
    }
}
# Position and shift
TABLE_2: Printed = {
    "cnndm": {"reference": (0.32, None)}
    | _by_model(".40 .078", ".38 .056", ".42 .098", ".40 .085", ".36 .041"),
    "xsum": {"reference": (0.31, None)}
    | _by_model(".37 .061", ".35 .043", ".39 .083", ".40 .095", ".37 .059"),
    "samsum": {"reference": (0.40, None)}
    | _by_model(".43 .030", ".43 .030", ".44 .033", ".45 .048", ".44 .035"),
}
# Sentences from Doc1 when it is first, when it is second, the difference, and p
TABLE_3: Printed = {
    "cnndm": _by_model(
        "4.03 4.77 .74 0", "5.99 5.64 -.35 .002", "4.58 5.42 .84 0", "4.13 4.60 .47 0",
        "4.71 5.09 .38 0",
    ),
    "xsum": _by_model(
        "3.33 3.92 .60 0", "4.26 4.46 .20 .047", "4.01 4.77 .76 0", "4.03 4.15 .12 .257",
        "4.54 4.77 .23 .028",
    ),
    "samsum": _by_model(
        "2.01 2.00 -.01 .895", "3.41 2.58 -.84 0", "2.43 3.02 .59 0", "2.65 3.04 .39 0",
        "2.60 2.93 .33 .002",
    ),
}  # fmt: skip
# p for Doc1 and for Doc2
TABLE_4: Printed = {
    "cnndm": _by_model(".038 .405", ".511 1", ".079 .918", ".180 .230", ".739 .988"),
    "xsum": _by_model(".480 .018", ".017 .327", ".581 .411", ".366 .802", ".949 .803"),
    "samsum": _by_model(".233 .960", ".454 .990", ".908 .513", ".406 .699", ".126 .244"),
}
# KL, JS, Wasserstein, KS and its p
TABLE_5: Printed = {
    "arxiv": _by_model(
        ".078 .018 .050 .123 0", ".012 .003 .016 .046 .002", ".045 .011 .078 .119 0",
        ".004 .001 .007 .019 .794", ".006 .001 .014 .026 .289",
    ),
    "govreport": _by_model(
        ".002 0 .006 .017 .230", "0 0 .003 .005 .986", ".024 .006 .053 .077 0",
        ".002 0 .016 .027 .001", ".004 0 .022 .033 .001",
    ),
}  # fmt: skip
# Mean and median, the references' mean and median, both entropies, KS, its p, and Jaccard
TABLE_6: Printed = {
    "multinews": _by_model(
        ".458 .453 .458 .459 3.85 3.84 .022 .147 .871",
        ".473 .471 .459 .465 3.71 3.83 .027 .001 .904",
        ".440 .381 .509 .537 3.27 3.66 .216 .006 .768",
        ".452 .455 .460 .466 3.80 3.83 .028 .055 .817",
        ".447 .436 .456 .464 3.77 3.83 .028 .007 .915",
    )
}
# ROUGE-1, ROUGE-2, ROUGE-L and BERTScore, in points
TABLE_8: Printed = {
    "cnndm": _by_model(
        "40.84 16.79 36.56 88.18", "38.90 15.91 35.08 87.84", "39.17 15.49 35.21 87.92",
        "39.66 14.77 34.81 88.06", "40.67 15.55 35.78 88.16",
    ),
    "xsum": _by_model(
        "25.94 6.50 17.52 87.80", "27.44 6.78 19.27 87.83", "27.94 7.43 19.24 87.93",
        "25.43 5.52 17.18 87.57", "27.75 6.86 18.97 88.13",
    ),
    "samsum": _by_model(
        "38.62 14.34 33.16 89.76", "36.38 13.11 31.78 89.47", "34.62 12.28 30.62 89.11",
        "35.50 11.86 31.31 89.31", "38.89 14.27 33.20 89.68",
    ),
    "arxiv": _by_model(
        "41.35 13.26 37.21 83.98", "27.95 9.38 25.56 81.49", "38.16 14.86 34.92 83.43",
        "43.34 16.41 39.33 84.75", "43.34 16.41 39.33 84.75",
    ),
    "govreport": _by_model(
        "31.06 12.33 29.34 85.76", "50.36 17.96 48.22 84.44", "50.29 19.87 47.46 85.89",
        "41.97 16.69 39.82 85.87", "49.62 17.77 47.44 84.29",
    ),
    "multinews": _by_model(
        "36.88 9.72 33.65 85.13", "38.59 10.31 35.47 83.82", "41.09 13.12 38.07 85.25",
        "34.18 9.06 30.80 84.94", "40.29 10.77 36.94 84.28",
    ),
}  # fmt: skip
# G-Eval overall, coherence, consistency, fluency, relevance and completeness
TABLE_9: Printed = {
    "cnndm": _by_model(
        "4.39 4.18 4.45 4.92 5.00 3.70", "4.59 4.64 4.71 4.98 4.98 3.80",
        "4.36 4.17 4.41 4.85 4.98 3.68", "4.22 4.10 4.24 4.88 4.95 3.41",
        "4.21 4.08 4.21 4.94 4.98 3.40",
    ),
    "xsum": _by_model(
        "4.19 4.03 4.72 4.11 4.23 3.88", "3.61 3.58 3.82 3.81 3.81 3.04",
        "4.18 4.01 4.58 4.12 4.46 3.75", "4.02 3.81 4.35 3.96 4.51 3.44",
        "4.18 3.98 4.59 4.13 4.35 3.84",
    ),
    "samsum": _by_model(
        "4.49 4.44 4.54 4.97 4.98 3.76", "4.48 4.40 4.52 4.97 4.96 3.78",
        "4.57 4.53 4.64 4.88 4.99 3.91", "4.48 4.43 4.50 4.95 4.97 3.78",
        "4.48 4.41 4.53 4.93 4.97 3.78",
    ),
}  # fmt: skip
# A source's mean length in tokens
TABLE_10 = {
    "cnndm": 994.56,
    "xsum": 566.79,
    "samsum": 175.54,
    "arxiv": 8940.0,
    "govreport": 11025.02,
    "multinews": 2998.52,
}
# The model, its parameters and its window in tokens
TABLE_11 = (
    ("GPT-3.5-turbo", "175B", 16_385),
    ("Llama-3.2-1B-Instruct", "1B", 131_072),
    ("Mistral-7B-Instruct-v0.2", "7B", 32_768),
    ("Phi-3-mini-128k-Instruct", "3.8B", 128_000),
    ("Qwen-2.5-7B-Instruct", "7B", 32_768),
)
