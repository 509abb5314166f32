"""Which corpora each of Rahimi et al.'s experiments takes."""

STANDARD = ("cnndm", "xsum", "samsum")  # audited, and swapped in pairs
LONG = ("arxiv", "govreport")
SEVERAL_SOURCES = "multinews"
LABELLED = ("sourcesum_xsum_reference", "sourcesum_cnn_reference")
LABELLED_PREFIX = "sourcesum"

# Table 10. Of the first three, 1,000 documents make the 500 pairs of Tables 3 and 4.
SAMPLE_SIZES = dict(
    zip((*STANDARD, *LONG, SEVERAL_SOURCES), (1000, 1000, 819, 200, 200, 157), strict=True)
)

BASELINES = ("bigram", "bertscore")  # Table 1
SELECTORS = ("paper:p75", "paper:p80", "paper:otsu")  # Table 7
