"""Workbooks, JSON, Parquet and database files."""

import datetime
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import duckdb
import openpyxl
import pytest

from bakeoff.datasets.database import build_database
from bakeoff.datasets.records import read_records, read_rows
from bakeoff.datasets.source import DataSource
from bakeoff.errors import InputError

HEADER = ("id", "day", "zip", "weight")
ROWS = [(1, "2025-01-31", "00123", 1.234), (2, "2025-02-01", "10001", None)]
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
SELECT = "SELECT * FROM (VALUES (1::BIGINT, DATE '2025-01-31', '00123', 1.234::DOUBLE), (2, '2025-02-01', '10001', NULL)) t(id, day, zip, weight)"  # noqa: E501


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "Hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


def sqlite(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def duckdb_file(path, script):
    with duckdb.connect(path) as database:
        database.execute(script)


WRITERS = {
    "a.XLSX": lambda path: workbook(
        path, Data=[HEADER, *((id, datetime.date.fromisoformat(day), *rest) for id, day, *rest in ROWS)], Empty=[]
    ),
    "a.json": lambda path: path.write_text(json.dumps(OBJECTS, indent=1), encoding="utf-16"),
    "wrapped.json": lambda path: path.write_text(json.dumps({"count": 2, "data": OBJECTS})),
    "lines.json": lambda path: path.write_text("\n".join(map(json.dumps, OBJECTS))),
    "a.jsonl": lambda path: path.write_text(
        "\r\n\r\n".join(json.dumps({k: v for k, v in row.items() if v}) for row in OBJECTS), encoding="utf-8-sig"
    ),
    "year=1 [2].parquet": lambda path: duckdb.execute(f"COPY ({SELECT}) TO '{path}'"),
    "sqlite.db": lambda path: sqlite(
        path,
        "CREATE TABLE a (id INTEGER, day DATE, zip TEXT, weight REAL);"
        "INSERT INTO a VALUES (1, '2025-01-31', '00123', 1.234), (2, '2025-02-01', '10001', NULL)",
    ),
    "duck.db": lambda path: duckdb_file(path, f"CREATE TABLE a AS {SELECT}"),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_table_that_the_csv_gives(load, tmp_path, name):
    WRITERS[name](tmp_path / name)
    before = (tmp_path / name).read_bytes()
    table = load(tmp_path / name)
    assert (table.rows, table.notes) == (ROWS, "")
    assert table.sha256 == load("id,day,zip,weight\n1,2025-01-31,00123,1.234\n2,2025-02-01,10001,\n").sha256
    truth = read_rows(DataSource(file=tmp_path / name))
    assert (truth.kinds, list(truth.rows)) == (("integer", "date", "text", "number"), ROWS)
    assert read_records(tmp_path / name).rows[1] == ("2", "2025-02-01", "10001", None)
    assert (tmp_path / name).read_bytes() == before


def test_a_sheet_laid_out_by_hand(load, tmp_path):
    noon = datetime.datetime(2025, 1, 2, 12, 30)
    rows = [
        [],
        [None, "Sales report"],
        [None, "Region", "When", "Amount\n(net)"],
        [None, "North", noon, 0.1 + 0.2],
        [None, None, noon.date(), "1,200.50"],
        [None, "South", "25/03/2025", 3],
        [None, "Total", None, "=SUM(D4:D6)"],
    ]
    book = workbook(tmp_path / "a.xlsx", Sales=rows)
    book["Sales"].merge_cells("B4:B5")
    book.save(tmp_path / "a.xlsx")
    table = load(tmp_path / "a.xlsx")
    assert table.names == ["Region", "When", "Amount (net)"]
    assert table.rows == [
        ("North", "2025-01-02 12:30:00", 0.3),
        ("North", "2025-01-02 00:00:00", 1200.5),
        ("South", "2025-03-25 00:00:00", 3),
    ]
    assert "sheet 'Sales': took row 3 as the header" in table.notes


def test_which_sheets_an_entry_gives(tmp_path):
    file = tmp_path / "a.xlsx"
    workbook(file, **{"Q1 Sales": [["a"], [1]], "Shops": [["b"], [2]], "Hidden": [["c"], [3]]})

    def tables(key, **settings):
        built, _ = build_database({key: DataSource(file=file, **settings)}, tmp_path / "d.duckdb")
        return {table.name: table.columns[0].name for table in built}

    assert tables("book") == {"q1_sales": "a", "shops": "b"}
    assert tables("shops") == {"shops": "b"}
    assert tables("x", sheet="hidden") == {"x": "c"}
    with pytest.raises(InputError, match=r"no sheet 'Shop'\. Did you mean 'Shops'"):
        tables("x", sheet="Shop")
    with pytest.raises(InputError, match="`table` does not apply"):
        tables("x", table="Shops")
    with pytest.raises(InputError, match="Set `sheet`"):
        read_rows(DataSource(file=file))
    with pytest.raises(InputError, match="would both be the table 'q1_sales'"):
        build_database({"a": DataSource(file=file), "b": DataSource(file=file)}, tmp_path / "d.duckdb")


def test_sqlite_keeps_its_text_and_empty_rows_and_says_when_text_becomes_numbers(load, tmp_path):
    script = (
        "CREATE TABLE a (s TEXT, n TEXT, b); INSERT INTO a VALUES (' x', '1', x'ff'), ('', '', 2), ('NULL', '3', 3)"
    )
    sqlite(tmp_path / "a.sqlite", script + ", (NULL, NULL, NULL)")
    table = load(tmp_path / "a.sqlite")
    assert table.rows == [(" x", 1, "\\xff"), ("", None, "2"), ("NULL", 3, "3"), (None, None, None)]
    assert "column 'n' is stored as text, and is read as BIGINT" in table.notes


def test_json_keeps_nested_values_long_ids_and_late_keys(load):
    table = load('{"a/b": {"x": [1]}, "id": 12345678901234567890123}\n{"id": 1, "late": true}\n', name="a.jsonl")
    assert table.names == ["a/b", "id", "late"]
    assert table.rows == [('{"x":[1]}', "12345678901234567890123", None), (None, "1", True)]


def test_parquet_keeps_its_types_unless_told_otherwise(load, tmp_path):
    duckdb.execute(f"COPY (SELECT '12' a, 1.50::DECIMAL(9,2) b, [1] c, '31/01/2024' d) TO '{tmp_path}/a.parquet'")
    assert load(tmp_path / "a.parquet", types={"d": "date"}).types == ["VARCHAR", "DECIMAL(9,2)", "INTEGER[]", "DATE"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"a": 1}\n\n{"a": \n', "line 3: this is not JSON"),
        ("a.json", '[\n{"a": 1},\n]', "this is not JSON"),
        ("a.json", "[1, 2]", "each row must be an object"),
        ("a.json", '{"a": [1, 2], "b": [3, 4]}', "expected a list of objects"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.xlsx", b"PK\x03\x04 cut short", "can't be read as a workbook"),
        ("a.parquet", b"PAR1\x15 cut short", ""),
        ("a.db", b"SQLite format 3\0 cut short" * 9, "not a database"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "bytes",
)
def test_a_broken_file_is_refused_by_name(load, name, content, message):
    with pytest.raises(InputError, match=rf"{name}.*{message}"):
        load(content, name=name)


def test_errors_and_formulas_with_no_saved_value_are_named(load, tmp_path):
    rows = [("item", "n", "twice"), ("a", "#DIV/0!", 2), ("b", 2, "=B3*2"), ("c", 3, 6)]
    workbook(tmp_path / "a.xlsx", Other=[("x",), ("#N/A",)], Data=rows)
    table = load(tmp_path / "a.xlsx", sheet="Data")
    assert table.rows == [("a", None, 2), ("b", 2, None), ("c", 3, 6)]
    assert "#DIV/0! in B2 is read as empty" in table.notes
    assert "no saved value in C3 is read as empty" in table.notes


def test_a_figure_typed_as_text_is_read_like_its_neighbours_and_a_stored_one_is_not(load, tmp_path):
    workbook(tmp_path / "a.xlsx", Data=[("typed", "stored", "price"), ("1.500", 1.234, "3,50"), ("2", 2, "4,25")])
    assert load(tmp_path / "a.xlsx").rows == [(1500, 1.234, 3.5), (2, 2, 4.25)]


@pytest.mark.parametrize("name", ["days.xls", "days.ods"])
def test_older_and_open_workbooks_give_the_same_table(load, name):
    table = load(Path(__file__).with_name("files") / name)
    assert (tuple(table.names), table.rows, table.notes) == (HEADER, ROWS, "")
