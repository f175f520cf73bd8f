"""What the sentiment classifier sees of a post: words, negation, emoticons and emoji."""

from collections.abc import Sequence

import polars as pl

from topictide.text.words import LINK, MARKUP, unescape

NEGATED = "not_"
_READ_AT_MOST = 5_000
_EMOTICON = r"[:;=]['\-^]?(?:[()\[\]/\\|*]|[dp]\b)|\B[()]-?:|</?3|-_+-|\^_*\^"
_TOKEN = rf"{_EMOTICON}|[\p{{L}}\p{{M}}]+(?:'\p{{L}}+)?|\p{{Extended_Pictographic}}|\d+|[.,;:!?]"
_NEGATOR = (
    r"^(?:not|no|never|none|nothing|nobody|neither|nor|without|cannot|hardly|.+n't"
    r"|(?:do|does|did|is|are|was|were|has|have|ca|wo|would|could|should|ai)nt)$"
)
_CLAUSE_END = r"^(?:[.,;:!?]|but)$"
_REACH = 3  # the words after a negator that it turns round


def cues(texts: Sequence[str], *, pairs: bool) -> pl.DataFrame:
    """Return each `post`'s place and each `feature` of it, once; with `pairs`, word pairs too."""
    token, post = pl.col("token"), pl.col("post")
    tokens = (
        pl.LazyFrame(
            {"token": [unescape(text[:_READ_AT_MOST]) for text in texts]}, {"token": pl.String}
        )
        .with_row_index("post")
        .with_columns(
            token.str.replace_all(rf"{MARKUP}|{LINK}|@\w+:?", " ")
            .str.replace_all("[‘’´`]", "'")
            .str.normalize("NFKC")
            .str.to_lowercase()
            .str.extract_all(_TOKEN)
        )
        .explode("token")
        .drop_nulls()
        .with_columns(
            token.str.replace(r"^\d+$", "0"),
            negator=token.str.contains(_NEGATOR),
            clause=(token.str.contains(_CLAUSE_END) | (post != post.shift()))
            .fill_null(True)
            .cum_sum(),
        )
    )
    negated = token.str.contains(r"^\p{L}") & pl.any_horizontal(
        pl.col("negator").shift(back) & (pl.col("clause").shift(back) == pl.col("clause"))
        for back in range(1, _REACH + 1)
    )
    features = [pl.when(negated).then(NEGATED + token).otherwise(token)]
    if pairs:
        features.append(pl.when(post == post.shift()).then(token.shift() + " " + token))
    found = pl.concat(tokens.select("post", feature=feature) for feature in features)
    return found.drop_nulls().unique(maintain_order=True).collect()
