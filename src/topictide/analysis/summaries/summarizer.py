"""`Summarizer`, the public object for any document."""

import logging
import os

from topictide.analysis.summaries import loading, writer
from topictide.analysis.summaries.material import Material
from topictide.analysis.summaries.steering import Steering, Words, weights_of
from topictide.errors import TopictideError

SENTENCES = 3
_LONGEST_TEXT = 20_000_000  # characters


class Summarizer:
    """Summarise documents, steered by topic.

    Without `model` a summary is the document's own sentences. With the Hugging Face name or the
    folder of an encoder-decoder, which needs the extra `summaries`, the model writes it.

    >>> Summarizer().summarize(article, focus="vaccine trial", without="cost")  # doctest: +SKIP
    """

    def __init__(self, model: str | os.PathLike[str] | None = None) -> None:
        self._model = None if model is None else loading.load(loading.name_of(model))

    def summarize(self, text: str, focus: Words = None, without: Words = None) -> str:
        """Return a few sentences that dwell on `focus` and leave out `without`.

        Each is words, or words with weights as a mapping or pairs.
        """
        if not isinstance(text, str):
            raise TopictideError(f"give the document as one str, not as {type(text).__name__}")
        if len(text) > _LONGEST_TEXT:
            raise TopictideError(f"the text has over {_LONGEST_TEXT:,} characters; split it")
        steering = Steering(weights_of("focus", focus), weights_of("without", without))
        material = Material.of_document(text)
        passage = writer.Passage([writer.Part(material, SENTENCES)], steering)
        if self._model is None:
            paragraph = writer.quote(passage)
        else:
            (paragraph,) = writer.generate(self._model, [passage])
        warn = logging.getLogger("topictide").warning
        if steering.focus and not material.holding(steering.focus_stems).any():
            warn(f"the focus matches nothing in the text: {', '.join(steering.focus)}")
        if material.sentences and not paragraph.text:
            warn("every sentence holds a word of `without`, so the summary is empty")
        if paragraph.method == "fallback":
            warn("the model wrote nothing usable, so this summary is extractive")
        return paragraph.text
