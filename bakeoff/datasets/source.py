"""A data file, with the settings for how to read it."""

import codecs
from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path
from typing import ClassVar, Literal

from pydantic import Field, field_validator

from bakeoff.domain.base import Frozen
from bakeoff.domain.rubric import ColumnKind
from bakeoff.errors import InputError

DateOrder = Literal["day-first", "month-first", "year-first"]
DecimalMark = Literal[".", ","]


class AmbiguousError(InputError):
    """A column that can be read in two ways, until `setting` is one of `choices`."""

    def __init__(self, finding: str, advice: str, setting: str, choices: list[str]) -> None:
        super().__init__(f"{finding} {advice}")
        self.finding = finding
        self.setting = setting
        self.choices = choices


class DataSource(Frozen):
    has_settings: ClassVar[bool] = True

    file: Path = Field(description="A CSV, TSV, Excel, JSON, JSON Lines, Parquet, SQLite or DuckDB file.")
    sheet: str | None = Field(None, description="The sheet of a workbook.")
    table: str | None = Field(None, description="The table of a SQLite or DuckDB file, or the key of a JSON list.")
    header_row: int | None = Field(None, ge=1, description="The line or row that holds the column names.")
    encoding: str | None = Field(None, description="Needed only if it is not UTF-8, UTF-16 or Windows-1252.")
    date_order: DateOrder | None = Field(None, description="How to read dates such as 01/02/2024.")
    decimal: DecimalMark | None = Field(None, description="The decimal mark, for numbers such as 1.234 or 1,234.")
    types: dict[str, ColumnKind] = Field({}, description="Column name to type, in place of the inferred one.")

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            return name and codecs.lookup(name).name
        except LookupError:
            raise ValueError(f"{name!r} is not an encoding; examples are cp1251, shift_jis and gb18030") from None

    @property
    def place(self) -> str:
        """How messages name it."""
        if self.sheet is not None:
            return f"{self.file}, sheet {self.sheet!r}"
        return str(self.file) if self.table is None else f"{self.file}, table {self.table!r}"


class BareFile(DataSource):
    """Named on a command line or as a list of cases, where there is no place for a setting. No message advises one."""

    has_settings = False


def name_hint(wanted: str, names: Collection[str]) -> str:
    """For a setting that names a sheet, table or column that the file lacks."""
    close = get_close_matches(wanted, names, 1)
    return f"Did you mean {close[0]!r}?" if close else f"It has {', '.join(map(repr, names))}."
