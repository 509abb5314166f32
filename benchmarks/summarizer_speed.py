"""Oracle labelling against a loop over rouge-score, and `debiased` against sumy's LexRank.

Each pair is timed in CPU seconds in one run, on the same articles, already split into sentences.

    python benchmarks/summarizer_speed.py CORPUS [--data FOLDER] [--documents N]

CORPUS is a file, or a name such as cnndm.
"""

import argparse
import re
import time
from itertools import islice
from types import SimpleNamespace

from rouge_score.rouge_scorer import RougeScorer
from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
from sumy.nlp.stemmers import Stemmer
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.utils import get_stop_words

from sumtrace.metrics.rouge import Rouge
from sumtrace.reading.corpus import read_corpus
from sumtrace.reading.datasets.published import data_set
from sumtrace.summarizers.trained import load_trained
from sumtrace.text.replies.cleaning import split_summary
from sumtrace.text.splitting.sources import split_source
from sumtrace.verbs.train.oracle import greedy_oracle

SCORER = RougeScorer(["rouge1", "rouge2"], use_stemmer=True)
# sumy's own word tokenizer needs NLTK's data files, and is slower than this.
WORDS = SimpleNamespace(to_words=re.compile(r"[^\W\d_]+").findall)


def plain_oracle(source, reference):
    picks, best = [], 0.0
    while True:
        pick = None
        for index in range(len(source.texts)):
            if index not in picks:
                extract = " ".join(source.texts[i] for i in sorted([*picks, index]))
                score = sum(each.fmeasure for each in SCORER.score(reference, extract).values())
                if score > best:
                    pick, best = index, score
        if pick is None:
            return tuple(picks)
        picks.append(pick)


def our_oracle(source, reference):
    tokens = Rouge().tokenizer([reference])
    return greedy_oracle(list(map(tokens, source.texts)), tokens(reference)).picks


def timed(work, cases):
    start = time.process_time()
    results = [work(*case) for case in cases]
    return results, 1000 * (time.process_time() - start) / len(cases)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--data", help="a folder that holds CORPUS")
    parser.add_argument("--documents", type=int, default=40)
    arguments = parser.parse_args()
    corpus = read_corpus(data_set(arguments.corpus, arguments.data))
    documents = islice(corpus, arguments.documents)
    cases = [(split_source(d), "\n".join(split_summary(d.reference).texts)) for d in documents]

    ours, our_time = timed(our_oracle, cases)
    theirs, their_time = timed(plain_oracle, cases)
    equal = sum(a == b for a, b in zip(ours, theirs, strict=True))
    print(f"oracle: {our_time:.1f} ms an article against {their_time:.1f} ms, ", end="")
    print(f"{their_time / our_time:.0f} times as fast; same labels on {equal} of {len(cases)}")

    model, lexrank = load_trained(None, 3), LexRankSummarizer(Stemmer("english"))
    lexrank.stop_words = get_stop_words("english")

    def with_lexrank(source, reference):
        sentences = [Sentence(text, WORDS) for text in source.texts]
        return lexrank(ObjectDocumentModel([Paragraph(sentences)]), 3)

    _, our_time = timed(lambda source, reference: model.summarize(source), cases)
    _, their_time = timed(with_lexrank, cases)
    print(f"debiased: {our_time:.1f} ms an article against LexRank's {their_time:.1f} ms, ", end="")
    print(f"{their_time / our_time:.1f} times as fast")


if __name__ == "__main__":
    main()
