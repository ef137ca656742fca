"""A natural language inference model, through transformers. No pair of texts is given to it twice."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import cached_property
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from judge.errors import InputError
from judge.messages import _
from judge.workspace import digest, file_sha256

MOST_TOKENS = 512
_BATCH = 16
_TABLE = "CREATE TABLE IF NOT EXISTS pairs (key TEXT PRIMARY KEY, entails REAL)"
_WEIGHTS = "*.safetensors"


class TextPair(NamedTuple):
    premise: str
    hypothesis: str


class EntailmentModel:
    """`source` is a folder or a name on the hub. Its `version` is the hash of its files, wherever they came from."""

    def __init__(self, source: str, cache: Path) -> None:
        if not (find_spec("torch") and find_spec("transformers")):
            raise InputError(_("--model local needs torch and transformers: pip install 'pract-judge[local]'"))
        self._folder, self._cache = _folder_of(source), cache
        self.version = digest([*map(file_sha256, [self._folder / "config.json", *sorted(self._folder.glob(_WEIGHTS))])])
        self.computed = self.cached = 0

    def entails(self, pairs: Sequence[TextPair]) -> dict[TextPair, float]:
        """The probability, for each pair, that the hypothesis follows from the premise."""
        keys = {pair: digest([self.version, *pair]) for pair in pairs}
        with closing(_open_cache(self._cache)) as db:
            rows = {
                pair: db.execute("SELECT entails FROM pairs WHERE key = ?", [keys[pair]]).fetchone() for pair in keys
            }
            known = {pair: row[0] for pair, row in rows.items() if row}
            self.cached += len(known)
            for batch in self._batches([pair for pair in keys if pair not in known]):
                known |= zip(batch, self._run(batch), strict=True)
                with db:
                    db.executemany("INSERT OR REPLACE INTO pairs VALUES (?, ?)", [(keys[p], known[p]) for p in batch])
                self.computed += len(batch)
        return known

    def _batches(self, pairs: list[TextPair]) -> Iterator[list[TextPair]]:
        """Pairs of like length go together, so that little is spent on padding."""
        ordered = iter(sorted(pairs, key=lambda pair: len(self._loaded.tokenizer(*pair).input_ids)))
        while batch := list(islice(ordered, _BATCH)):
            yield batch

    def _run(self, batch: list[TextPair]) -> list[float]:
        import torch

        tokenizer, model, label = self._loaded
        premises, hypotheses = map(list, zip(*batch, strict=True))
        inputs = tokenizer(
            premises, hypotheses, padding=True, truncation=True, max_length=MOST_TOKENS, return_tensors="pt"
        )
        with torch.inference_mode():
            return model(**inputs.to(model.device)).logits.float().softmax(-1)[:, label].tolist()

    @cached_property
    def _loaded(self) -> "_LoadedModel":
        import torch
        from transformers import AutoModelForSequenceClassification, AutoTokenizer, logging

        logging.disable_progress_bar()
        # bfloat16 is several times as fast where the processor has it, and slower where not. int8 ruins DeBERTa.
        on_gpu = torch.cuda.is_available()
        dtype = torch.bfloat16 if not on_gpu and torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
        try:
            tokenizer = AutoTokenizer.from_pretrained(self._folder)
            model = AutoModelForSequenceClassification.from_pretrained(self._folder, dtype=dtype)
        except Exception as error:
            raise InputError(
                _("{folder}: the model could not be loaded: {why}", folder=self._folder, why=error)
            ) from error
        labels = {name.lower(): number for number, name in model.config.id2label.items()}
        if "entailment" not in labels:
            raise InputError(_("{folder}: the model has no `entailment` label; name an NLI model", folder=self._folder))
        return _LoadedModel(tokenizer, model.to("cuda" if on_gpu else "cpu"), labels["entailment"])


class _LoadedModel(NamedTuple):
    tokenizer: Any
    model: Any
    label: int


def _open_cache(path: Path) -> sqlite3.Connection:
    """Where the folder is read-only or the file is damaged, nothing is kept."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        return sqlite3.connect(path, timeout=60).execute(_TABLE).connection
    except (OSError, sqlite3.Error):
        return sqlite3.connect(":memory:").execute(_TABLE).connection


def _folder_of(source: str) -> Path:
    """The hub is asked only for a model that is not yet on this machine."""
    from huggingface_hub import snapshot_download

    if (folder := Path(source).expanduser()).is_dir():
        if not _is_whole(folder):
            raise InputError(_("{folder} holds no model; it needs config.json and .safetensors weights", folder=folder))
        return folder
    why = ""
    for offline in (True, False):
        try:
            folder = Path(
                snapshot_download(
                    source,
                    allow_patterns=[_WEIGHTS, "*.json", "*.model", "*.txt"],
                    ignore_patterns="*/*",
                    local_files_only=offline,
                )
            )
        except Exception as error:  # The hub's client raises the errors of several libraries.
            why = str(error).strip().partition("\n")[0]
        else:
            if _is_whole(folder):
                return folder
            why = _("it has no .safetensors weights")
    raise InputError(
        _(
            "{name} is no folder, and could not be downloaded from huggingface.co ({why}). Check the name, or copy "
            "the model to a folder and give --model local/FOLDER.",
            name=source,
            why=why,
        )
    )


def _is_whole(folder: Path) -> bool:
    return (folder / "config.json").is_file() and any(folder.glob(_WEIGHTS))
