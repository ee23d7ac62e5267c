"""Finding rewordings of held-out questions, with a sentence embedding model."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from heldout.evalbank.errors import BadInput, needs_extra
from heldout.evalbank.leaking.fields import fields
from heldout.evalbank.leaking.report import Leak
from heldout.evalbank.leaking.streams import Piece
from heldout.evalbank.leaking.targets import Sought
from heldout.evalbank.progress import Progress

_SHORTEST = 10  # characters. Below that a field is a key or a label.
_LONGEST = 4000  # characters, which is more than such a model reads


class Paraphrases:
    def __init__(self, sought: Sought, model: str, least: float) -> None:
        with needs_extra("--paraphrases", "paraphrases"):
            from sentence_transformers import SentenceTransformer
            from transformers.utils.logging import disable_progress_bar
        disable_progress_bar()
        try:
            self.model = SentenceTransformer(model)
        except (OSError, ValueError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise BadInput(f"the model {model} will not load: {cause} Check --model.") from None
        asked = [(r, t.texts[0]) for t in sought.targets if t.what == "question" for r in t.rows]
        # The rest counts only where a question has no wording of its own.
        worded = {row for row, _ in asked}
        rest = enumerate(sought.rows[: len(sought.ids)])
        asked += [(row, " ".join(texts)) for row, texts in rest if row not in worded]
        self.ids, self.least = [sought.ids[row] for row, _ in asked], least
        self.questions = self._embed([text for _, text in asked])

    def find(self, file: Piece, progress: Progress) -> Iterator[Leak]:
        path = file.path
        worthwhile = (field for field in fields(file) if len(field[1]) >= _SHORTEST)
        while batch := list(islice(worthwhile, 512)):
            progress(f"looking for paraphrases in {path}:{batch[0][0]}")
            texts = list(dict.fromkeys(text for _, text in batch))
            similarities = dict(zip(texts, self._embed(texts) @ self.questions.T, strict=True))
            for line, text in batch:
                row = similarities[text]
                for at in np.flatnonzero(row >= self.least):
                    yield Leak(str(path), line, self.ids[at], round(float(row[at]), 3))

    def _embed(self, texts: list[str]) -> NDArray[np.float32]:
        shortened = [text[:_LONGEST].encode(errors="replace").decode() for text in texts]
        return np.asarray(
            self.model.encode(shortened, normalize_embeddings=True, show_progress_bar=False)
        )
