"""Marathon's results files as pandas data frames. Needs only h5py and pandas.

>>> results = marathon.load("budgets.h5")
>>> results.matches[["variant", "agent_a", "agent_b", "score_a"]]
"""

from __future__ import annotations

import io
import json
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import h5py
import pandas as pd

__all__ = ["Results", "load"]

FORMAT_VERSION = 2  # the newest that is read

ENDS = ["rules", "capped", "resigned", "illegal move", "timeout", "crash", "protocol error"]
ENDS += ["unavailable", "adjudicated", "lost on time"]

_RATING = dict(agent="int64", elo="float64", elo_low="float64", elo_high="float64")

_PAYOFF = dict.fromkeys(["payoff", "payoff_low", "payoff_high", "win_share"], "float64")

# A group without rows has no datasets in the file, so its frame gets these columns.
_USUAL_COLUMNS: dict[str, dict[str, str]] = {
    "concepts": dict(match="int64"),
    "static_concepts": dict(variant="int64"),
    "ratings": dict(variant="int64", **_RATING),
    "ratings_overall": _RATING,
    "trials": dict(
        match="int32",
        trial="int64",
        first="int8",
        result="int8",
        end="int8",
        length="int32",
        swings="int32",
        points_a="float64",
        points_b="float64",
    ),
    "seats": dict(match="int64", variant="int64", seat="int64", **_PAYOFF),
    "entrants": dict(match="int64", variant="int64", entrant="int64", agent="int64", **_PAYOFF),
    "payoffs": dict(match="int32", trial="int64", entrant="int8", seat="int8", payoff="float64"),
    "tallies": dict(match="int64", measure="int64", side="int64", bin="int64", count="int64"),
    "measures": dict(name="object", description="object"),
    "inputs": dict(name="object", sha256="object", encoding="object", content="object"),
    "run": dict(started="object", hosts="object", ranks="int64", version="object"),
}


class Results:
    """A results file. Each group is a data frame, which is read when it is first used.

    Row numbers of variants and agents become their labels, and their names and parameters are
    joined in. A frame's `attrs["descriptions"]` says what the file's own columns hold.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        # A run replaces its file whole. Keeping this one open keeps all the frames consistent.
        self._file = _open(self.path)
        attributes = {key: _plain(value) for key, value in self._file.attrs.items()}
        self.name: str = attributes["name"]
        self.seed: int = attributes["seed"]
        self.config: str = attributes["config"]
        self.marathon_version: str = attributes["marathon_version"]
        self.complete = bool(attributes["complete"])

    def __repr__(self) -> str:
        return f"<Results of {self.name!r} in {self.path}{'' if self.complete else ', unfinished'}>"

    def __enter__(self) -> Results:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Frames that were already read stay usable."""
        self._file.close()

    def table(self, group: str) -> pd.DataFrame:
        """Any group as it is stored, with nothing joined in: "tallies" or "run/matches"."""
        return self._read(group.strip("/"), [slice(None)])

    @cached_property
    def variants(self) -> pd.DataFrame:
        return _leading(self.table("variants"), ["label", "name", "game", "spec"])

    @cached_property
    def agents(self) -> pd.DataFrame:
        return _leading(self.table("agents"), ["label", "name", "algorithm", "spec"])

    @cached_property
    def matches(self) -> pd.DataFrame:
        """Its index is the match's row, which the column `match` of other frames holds."""
        stored = self.table("matches")
        cpu = self.table("run/matches")
        joined = _joined([self._subjects, stored, cpu], stored, cpu)
        return joined.rename_axis("match")

    @cached_property
    def concepts(self) -> pd.DataFrame:
        return self._with_subjects(self.table("concepts"), self._subjects)

    @cached_property
    def static_concepts(self) -> pd.DataFrame:
        """A row for each variant."""
        stored = self.table("static_concepts")
        return _joined([self._variant_columns(stored["variant"]), stored], stored)

    @cached_property
    def trials(self) -> pd.DataFrame:
        """Every kept trial. For a file too large for memory, see `trials_of`."""
        return self._label_trials(self.table("trials"))

    def trials_of(self, matches: int | Iterable[int]) -> pd.DataFrame:
        """The trials of some matches, given by their rows. It reads no others."""
        rows = list(matches) if isinstance(matches, Iterable) else [matches]
        kept = self.table("progress")["kept"]
        if unknown := [row for row in rows if row not in kept.index]:
            raise IndexError(f"{self.path} has matches 0 to {len(kept) - 1}, and no {unknown[0]}")
        limits = kept.cumsum()
        spans = [slice(limits[row] - kept[row], limits[row]) for row in rows]
        return self._label_trials(self._read("trials", spans or [slice(0)]))

    def training_data(self, where: str | Sequence[str] = ()) -> dict[str, Any]:
        """The arrays of `marathon export --format npz`. `where` is as in "size=9"."""
        [whole] = self.training_pieces(2**31 - 1, where)
        return whole

    def training_pieces(self, rows: int, where: str | Sequence[str] = ()) -> Iterator[dict[str, Any]]:
        """The same, so many positions at a time. The others wait in a temporary folder."""
        from .training import pieces

        return pieces(self.path, rows, where)

    @cached_property
    def seats(self) -> pd.DataFrame:
        """A row for each seat of each match with stakes or more than two seats."""
        stored = self.table("seats")
        return _leading(self._with_subjects(stored, self._subjects), _USUAL_COLUMNS["seats"])

    @cached_property
    def entrants(self) -> pd.DataFrame:
        """A row for each entrant of those matches."""
        return _leading(self._with_agent(self.table("entrants")), _USUAL_COLUMNS["entrants"])

    @cached_property
    def payoffs(self) -> pd.DataFrame:
        """A row for each entrant of each kept trial of those matches."""
        stored = self.table("payoffs")
        keys = ["match", "entrant"]
        labels = self.entrants[[*keys, "variant", "agent"]]
        labels = labels.astype({"variant": "category", "agent": "category"})
        about = stored[keys].merge(labels, how="left", on=keys)[["variant", "agent"]]
        return _leading(_joined([about, stored], stored), ["match", "trial"])

    @cached_property
    def ratings(self) -> pd.DataFrame:
        """A row for each variant and agent."""
        return _leading(self._with_agent(self.table("ratings")), _USUAL_COLUMNS["ratings"])

    @cached_property
    def ratings_overall(self) -> pd.DataFrame:
        stored = self.table("ratings_overall")
        return _leading(
            _joined([self._agent_columns(stored["agent"], ""), stored], stored), _RATING
        )

    @cached_property
    def people(self) -> pd.DataFrame:
        """A row for each person, variant and opponent. Empty unless `marathon play` kept games."""
        if "people" not in self._file:
            return pd.DataFrame()
        return _leading(self._with_agent(self.table("people")), ["variant", "agent", "opponent"])

    @cached_property
    def first_moves(self) -> pd.DataFrame:
        """The score after each first move. This and the next three are tables of `report`."""
        return self.report("first_moves")

    @cached_property
    def sites(self) -> pd.DataFrame:
        """Where play happens, and which sites go with winning."""
        return self.report("sites")

    @cached_property
    def endings(self) -> pd.DataFrame:
        """How trials end, and how often each kind of move is made."""
        return self.report("endings")

    @cached_property
    def depth(self) -> pd.DataFrame:
        """What doubling the budget is worth."""
        return self.report("depth")

    def report(self, table: str, where: str | Sequence[str] = ()) -> pd.DataFrame:
        """Any table of `marathon report`, which is run for it. `where` is as in "size=9"."""
        from .running import read_file

        words = ["report", "--table", table, "--format"]
        rows = json.loads(read_file([*words, "json"], self.path, where))
        if rows:
            return pd.DataFrame(rows).fillna(float("nan"))
        return pd.read_csv(io.StringIO(read_file([*words, "csv"], self.path, where)))

    @cached_property
    def tallies(self) -> pd.DataFrame:
        """The exact sums, with `measure` as a name."""
        stored = self.table("tallies")
        stored["measure"] = stored["measure"].map(self.table("measures")["name"])
        return stored

    @cached_property
    def inputs(self) -> pd.DataFrame:
        return self.table("inputs")

    @cached_property
    def run(self) -> pd.DataFrame:
        """A row for each launch."""
        return self.table("run")

    @cached_property
    def tuning(self) -> pd.DataFrame:
        """Empty unless `marathon tune` made the file."""
        return self.table("tuning") if "tuning" in self._file else pd.DataFrame()

    def _read(self, name: str, spans: list[slice]) -> pd.DataFrame:
        if not self._file:
            raise ValueError(f"{self.path} was closed before its {name} were read")
        if name not in self._file and name not in _USUAL_COLUMNS:
            raise KeyError(f"{self.path} has no group {name!r}; it has {', '.join(self._file)}")
        items = self._file.get(name, {}).items()
        datasets = {key: item for key, item in items if isinstance(item, h5py.Dataset)}
        usual = _USUAL_COLUMNS.get(name, {})
        if not datasets:
            return pd.DataFrame({key: pd.Series(dtype=kind) for key, kind in usual.items()})
        parts = [
            pd.DataFrame({key: _values(item, span) for key, item in datasets.items()})
            for span in spans
        ]
        frame = _leading(pd.concat(parts, ignore_index=True) if parts[1:] else parts[0], usual)
        frame.attrs["descriptions"] = {
            key: _plain(item.attrs.get("description", "")) for key, item in datasets.items()
        }
        return frame

    def _variant_columns(self, rows: pd.Series[int]) -> pd.DataFrame:
        names = {"label": "variant", "name": "variant_name", "game": "game"}
        return _entrant_columns(self.variants, rows, names, "")

    def _agent_columns(self, rows: pd.Series[int], suffix: str) -> pd.DataFrame:
        names = {"label": "agent", "name": "name", "algorithm": "algorithm"}
        return _entrant_columns(self.agents, rows, names, suffix)

    @cached_property
    def _subjects(self) -> pd.DataFrame:
        """For each match: who played what."""
        stored = self.table("matches")
        variants = self._variant_columns(stored["variant"])
        labels = [name for letter in "abcdefgh" if (name := f"agent_{letter}") in stored]
        agents = [self._agent_columns(stored[name], name[-2:]) for name in labels]
        return _leading(_joined([variants, *agents]), ["variant", *labels])

    def _with_agent(self, stored: pd.DataFrame) -> pd.DataFrame:
        """Joins in the rows that its columns `variant` and `agent` name."""
        variants = self._variant_columns(stored["variant"])
        agents = self._agent_columns(stored["agent"], "")
        agents = agents.rename(columns={name: f"{name}_agent" for name in variants})
        return _joined([variants, agents, stored], stored)

    def _with_subjects(self, stored: pd.DataFrame, subjects: pd.DataFrame) -> pd.DataFrame:
        about = subjects.take(stored["match"]).reset_index(drop=True)
        return _leading(_joined([about, stored], stored), ["match", "trial"])

    def _label_trials(self, stored: pd.DataFrame) -> pd.DataFrame:
        stored["end"] = pd.Categorical.from_codes(stored["end"], ENDS)
        # There can be very many trials, so each gets only the columns that tell matches apart.
        subjects = self._subjects
        varied = subjects.columns[subjects.nunique(dropna=False) > 1]
        labels = subjects.filter(regex="^agent_[a-h]$").columns
        subjects = subjects[list(dict.fromkeys(["variant", *labels, *varied]))]
        texts = subjects.select_dtypes(exclude="number").columns
        return self._with_subjects(stored, subjects.astype(dict.fromkeys(texts, "category")))


def load(path: str | os.PathLike[str]) -> Results:
    """Opens a results file, and warns if its run has finished trials that it does not hold yet."""
    results = Results(path)
    real = results.path.resolve()
    if any(Path(f"{real}{ending}").exists() for ending in (".journal", ".journal.closed")):
        warnings.warn(
            f"{path} lags behind the journal beside it: its run is still going, or was stopped. "
            f"`marathon merge {path} -o now.h5` writes a file with all that has been played.",
            stacklevel=2,
        )
    return results


def _open(path: Path) -> h5py.File:
    path.open("rb").close()  # for Python's own plain errors
    if not h5py.is_hdf5(path):
        raise ValueError(f"{path} is not a results file; give the .h5 file that a run wrote")
    try:
        file = h5py.File(path, "r")
    except OSError:  # some cluster file systems have no locks, and nothing writes to it in place
        file = h5py.File(path, "r", locking=False)
    version = file.attrs.get("format_version")
    if version in range(1, FORMAT_VERSION + 1) and "matches" in file:
        return file
    file.close()
    if version is not None and version > FORMAT_VERSION:
        raise ValueError(
            f"{path} has format {version}; use the module of the Marathon that wrote it"
        )
    raise ValueError(f"{path} is an HDF5 file, but not one of Marathon's results files")


def _plain(value: Any) -> Any:
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    return value.item() if hasattr(value, "item") else value


def _values(dataset: h5py.Dataset, span: slice) -> Any:
    is_text = h5py.check_string_dtype(dataset.dtype) is not None
    return dataset.asstr("utf-8", "replace")[span] if is_text else dataset[span]


def _leading(frame: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
    """With some columns moved to the front."""
    return frame.reindex(
        columns=[name for name in dict.fromkeys([*names, *frame]) if name in frame]
    )


def _joined(parts: list[pd.DataFrame], *sources: pd.DataFrame) -> pd.DataFrame:
    """Side by side, with the descriptions of `sources`. Of two columns of a name, the first stays."""
    columns: dict[str, Any] = {}
    for part in parts:
        columns.update({name: part[name] for name in part if name not in columns})
    frame = pd.DataFrame(columns)
    frame.attrs["descriptions"] = {
        name: text for part in sources for name, text in part.attrs.get("descriptions", {}).items()
    }
    return frame


def _entrant_columns(
    entrants: pd.DataFrame, rows: pd.Series[int], names: Mapping[str, str], suffix: str
) -> pd.DataFrame:
    """The named columns and the parameters of the given rows. Row -1 gives missing values."""
    parameters = {name: name for name in entrants if name.startswith("param_")}
    renamed = {old: new + suffix for old, new in {**names, **parameters}.items()}
    return entrants[list(renamed)].rename(columns=renamed).reindex(rows).reset_index(drop=True)
