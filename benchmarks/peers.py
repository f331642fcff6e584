"""sumy, set up as its documentation shows, with each post as one sentence."""

import re
import warnings
from collections.abc import Sequence

from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
from sumy.nlp.stemmers import Stemmer
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.summarizers.lsa import LsaSummarizer
from sumy.summarizers.luhn import LuhnSummarizer
from sumy.summarizers.sum_basic import SumBasicSummarizer
from sumy.utils import get_stop_words

SUMY = {
    "lexrank": LexRankSummarizer,
    "lsa": LsaSummarizer,
    "luhn": LuhnSummarizer,
    "sumbasic": SumBasicSummarizer,
}


class _Words:
    """sumy's own tokenizer needs an NLTK download. This one is faster, which favours sumy."""

    @staticmethod
    def to_words(sentence: str) -> list[str]:
        return re.findall(r"[^\W\d_](?:[^\W\d_]|['-])*", re.sub(r"https?://\S+", " ", sentence))


def sumy_summary(method: str, posts: Sequence[str], k: int) -> list[str]:
    summarizer = SUMY[method](Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    document = ObjectDocumentModel([Paragraph([Sentence(post, _Words) for post in posts])])
    with warnings.catch_warnings(action="ignore"):
        return [str(sentence) for sentence in summarizer(document, k)]
