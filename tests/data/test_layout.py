"""Delimited files as people save them give the clean table, or a message that names the cause."""

import csv
import hashlib
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bakeoff.datasets.decoding import read_text
from bakeoff.datasets.records import read_records
from bakeoff.domain.base import digest
from bakeoff.errors import InputError

HEADER = ["id", "day", "shop", "amount"]
ROWS = [
    ["1", "2025-01-31", "Café, Nord", "1234.5"],
    ["2", "2025-02-01", 'The "Hut"', "20.25"],
    ["3", "2025-02-02", "Two\nlines €", ""],
    ["4", "2025-02-03", "Süd", "-4.75"],
    ["5", "2025-02-04", "Süd", "10"],
    ["6", "2025-02-05", "Süd", "0.5"],
]
TABLE = [(int(id), day, shop, float(amount) if amount else None) for id, day, shop, amount in ROWS]


def saved(*rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return out.getvalue()


CLEAN = saved(HEADER, *ROWS)
FORMS = {
    "clean": (CLEAN, ""),
    "byte-order mark": (CLEAN.encode("utf-8-sig"), ""),
    "Excel's Unicode text": (saved(HEADER, *ROWS, delimiter="\t").encode("utf-16"), ""),
    "Windows-1252": (CLEAN.replace("\n", "\r\n").encode("cp1252"), "Windows-1252"),
    "mixed line ends": (CLEAN.replace("\n", "\r", 2).replace("\n", "\r\n", 2), ""),
    "decomposed accents": (CLEAN.replace("ü", "u\u0308", 1), ""),
    "decimal commas": (saved(HEADER, *ROWS, delimiter=";").replace(".", ","), "decimal comma"),
    "sep line": ("sep=|\n" + saved(HEADER, *ROWS, delimiter="|"), ""),
    "all quoted": (saved(HEADER, *ROWS, quoting=csv.QUOTE_ALL), ""),
    "padded": (saved(*([f" {cell.upper()} " for cell in HEADER],), *([f" {c} " for c in row] for row in ROWS)), ""),
    "title": (saved(["Sales, by shop"], HEADER, *ROWS), "left out 'Sales, by shop'"),
    "padded title": (saved(["Report", "", "", ""], [""] * 4, HEADER, *ROWS), "took row 3"),
    "export details": (saved(["Exported:", "2025-03-01"], ["Filter", "all"], [], HEADER, *ROWS), "took row 4"),
    "group names": (saved(["Order", "", "Sale", ""], HEADER, *ROWS), "took row 2"),
    "units": (saved(HEADER, ["", "", "", "EUR"], *ROWS), "units: 'EUR'"),
    "empty rows": (saved(HEADER, *ROWS[:2], [], [" "], [""] * 4, *ROWS[2:], [""] * 4), ""),
    "empty columns": (saved(*(["", *row, "", ""] for row in [HEADER, *ROWS])), ""),
    "trailing separators": (saved(HEADER, *([*row, ""] for row in ROWS)), ""),
    "short row": (saved(HEADER, *ROWS[:2], ROWS[2][:3], *ROWS[3:]), "too few cells on line 4"),
    "repeated header": (saved(HEADER, *ROWS[:3], HEADER, *ROWS[3:]), "1 row that repeats the header"),
    "total": (saved(HEADER, *ROWS, ["Total", "", "", "1260.5"]), "'Total, 1260.5'"),
    "total under the names": (saved(HEADER, *ROWS, ["", "", "Grand total:", "1,260.50"]), "Grand total"),
    "unseen padding": (saved(HEADER, *([f"\t{a}", b, f"{c}\u200b", d] for a, b, c, d in ROWS)) + "\x1a,,,", ""),
    "files joined": (saved(HEADER, *ROWS[:3]) + "\ufeff" + saved(HEADER, *ROWS[3:]), "repeats the header"),
    "average": (saved(HEADER, *ROWS, ["", "", "Average", "252.1"]), "'Average, 252.1'"),
    "rule under the header": (saved(HEADER, ["--", "---", "----", "------"], *ROWS), ""),
    "bare total": (saved(HEADER, *ROWS, ["", "", "", "1260.5"]), "'1260.5'"),
    "footers": (saved(HEADER, *ROWS, [], ["Source: the ledger"], ["(6 rows affected)"]), "'Source: the ledger'"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_form_gives_the_clean_table_and_says_what_it_left_out(load, form):
    content, note = FORMS[form]
    table = load(content)
    assert [name.lower() for name in table.names] == HEADER
    assert table.types == ["BIGINT", "DATE", "VARCHAR", "DOUBLE"]
    assert table.rows == TABLE
    assert note in table.notes if note else not table.notes


def test_the_digest_is_of_the_content_and_can_be_worked_out_without_duckdb(load):
    texts = ["\x1f".join("\x1e" if cell is None else str(cell) for cell in row) for row in TABLE]
    total = sum(int(hashlib.md5(text.encode()).hexdigest()[:16], 16) for text in texts)
    columns = [["id", "BIGINT"], ["day", "DATE"], ["shop", "VARCHAR"], ["amount", "DOUBLE"]]
    assert load(CLEAN).sha256 == digest([columns, 6, total])
    assert load(FORMS["padded"][0]).sha256 == load(saved(HEADER, *ROWS[::-1])).sha256 == load(CLEAN).sha256
    assert load(CLEAN.replace("20.25", "20.26")).sha256 != load(CLEAN).sha256


@pytest.mark.parametrize(
    ("content", "names", "rows"),
    [
        ("price\n1,5\n2,25\n", ["price"], [(1.5,), (2.25,)]),
        ("prompt\nHello\nWell, hello\nBye\n", ["prompt"], [("Hello",), ("Well, hello",), ("Bye",)]),
        ("brand,sales\nBP,5\nEni,6\nShell,7\nTotal,9\n", None, [("BP", 5), ("Eni", 6), ("Shell", 7), ("Total", 9)]),
        ("brand,sales\nBP,5\nShell,7\nTotal,12\n", None, [("BP", 5), ("Shell", 7)]),
        ("region,n\nA,1\nB,1\n,2\n", None, [("A", 1), ("B", 1), (None, 2)]),
        ("name,n\nAl,1\nBo,2\nSource One,\n", None, [("Al", 1), ("Bo", 2), ("Source One", None)]),
        ("name,city\nAl,Rome\nBo,\n", None, [("Al", "Rome"), ("Bo", None)]),
        (",name\na,Al\nb,Bo\nc,Cy\n", ["column_1", "name"], [("a", "Al"), ("b", "Bo"), ("c", "Cy")]),
        ("a,A,a_2,a\n1,2,3,4\n", ["a", "A_3", "a_2", "a_4"], [(1, 2, 3, 4)]),
        ("Sales\n\nshop,2023,2024\nA,1,2\nB,3,4\n", ["shop", "2023", "2024"], [("A", 1, 2), ("B", 3, 4)]),
        ("shop,2025-01,2025-02\nA,1,2\n", ["shop", "2025-01", "2025-02"], [("A", 1, 2)]),
        ('"a ""b""",select\n5" nail,x\n', ['a "b"', "select"], [('5" nail', "x")]),
        ("Name:,Age:\nAl,3\nBo,4\n", ["Name:", "Age:"], [("Al", 3), ("Bo", 4)]),
        ("a,b\n", ["a", "b"], []),
    ],
)
def test_rows_that_only_look_odd_are_kept(load, content, names, rows):
    table = load(content)
    assert table.rows == rows
    assert names is None or table.names == names


@pytest.mark.parametrize(
    "content",
    [
        "region,n\nN,1\nN,2\nN Total,3\nS,5\nS Total,5\nGrand Total,8\n",
        "region,rep,n\nN,a,1\nN,b,2\nTotal for N,,$3.00\nS,a,5\nTotal for S,,$5.00\nTOTAL,,$8.00\n",
        "region;rep;rate;n\nN;a;0,5;1\nN;b;0,7;2\nZwischensumme;;0,6;3\nS;a;0,1;5\n",
        "region,rep,n\nN,a,1\nN,b,2\n,,3\nS,a,5\n,,5\n",
    ],
)
def test_subtotals_that_add_up_are_left_out(load, content):
    table = load(content)
    assert [row[-1] for row in table.rows] == [1, 2, 5]
    assert "left out subtotals" in table.notes


@pytest.mark.parametrize(("stated", "rows", "note"), [(700, 1400, "left out subtotals"), (701, 1401, "kept 'N Total")])
def test_a_subtotal_is_found_however_far_down_it_is(load, stated, rows, note):
    table = load("region,n\n" + "N,1\n" * 700 + f"N Total,{stated}\n" + "S,1\n" * 700)
    assert len(table.rows) == rows
    assert note in table.notes


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("id,product,n\n1,Soap,4\n2,Comb,4\n3,Colgate Total,7\n4,Soap,1\n", "kept '3, Colgate Total, 7'"),
        ("product,discount\nSoap,0\nComb,0\nColgate Total,0\nSoap,1\n", "kept 'Colgate Total, 0'"),
        ("land,sex,n\nDE,F,1\nDE,M,2\nDE,Total,3\nFR,F,4\n", "kept 'DE, Total, 3'"),
        ("item,unit,n\nFruit,,\nFig,kg,1\nNuts,,\nPecan,kg,2\n", "kept 2 rows with only a first cell, such as 'Fruit'"),
    ],
)
def test_a_row_that_may_be_data_is_kept_with_a_warning(load, content, note):
    table = load(content)
    assert len(table.rows) == 4
    assert note in table.notes


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\n1,2\n3,4\n5,6,7\n", "line 4: it has 3 cells, but the header on line 1 has 2"),
        ('a,b\n1,"open\n2,x\n', "line 2: a quotation mark opens here and is never closed"),
        ('a,b\n1,"Big\n2,x\n3,"Small\n4,y\n', "line 2: a quotation mark opens here"),
        ('a,b\n1,2\n3,"open', "line 3: a quotation mark opens here"),
        ("1,Al,2.5\n2,Bo,3.5\n", "row 1: '1, Al, 2.5' looks like data"),
        ("\n\n", "it is empty"),
        (b"\x1f\x8b\x08\x00" + bytes(range(256)), "not text"),
        ("a,b\n1,2\n".encode("utf-16-le"), "not a CSV"),
        ("<html><table><tr><td>1", "not a CSV"),
    ],
)
def test_a_file_that_cannot_be_read_whole_is_refused_and_leaves_nothing(load, tmp_path, content, message):
    with pytest.raises(InputError, match=rf"t\.csv.*{message}"):
        load(content)
    assert [path.name for path in tmp_path.iterdir()] == ["t.csv"]


def test_settings_settle_the_header_and_the_encoding(load):
    table = load("a,b,c\n1,2,3\n4,5,6\n", header_row=2)
    assert (table.names, table.rows) == (["1", "2", "3"], [(4, 5, 6)])
    assert load("город\nМосква\n".encode("cp1251"), encoding="cp1251").rows == [("Москва",)]


@pytest.mark.parametrize("footer", ["", "Source: the ledger\n"], ids=["regular", "irregular"])
def test_a_large_file_is_read_by_the_same_rules_down_to_its_last_row(load, footer):
    rows = [[number, "x" * 60, 1, "01/02/2024", "", 5] for number in range(15_000)]
    last = [15_000, "Café,\nNord", 1.6, "01/25/2024", 7, "n/a"]
    header = ["id", "two\nlines", "n", "day", "late", "gaps"]
    content = saved(["Report"], header, *rows[:9], [], [""] * 6, *rows[9:], last) + footer
    table = load(content.encode("cp1252"), name="report [1].csv")
    assert table.types == ["BIGINT", "VARCHAR", "DOUBLE", "DATE", "BIGINT", "BIGINT"]
    assert len(table.rows) == 15_001
    assert table.rows[0] == (0, "x" * 60, 1.0, "2024-01-02", None, 5)
    assert table.rows[-1] == (15_000, "Café,\nNord", 1.6, "2024-01-25", 7, None)


def test_records_keep_their_text_and_know_their_lines(tmp_path):
    (tmp_path / "r.csv").write_text('Results\n\n model ;case;;\n007;"a\nb";;\n\nNA;1,50\nTotal;;;\n')
    records = read_records(tmp_path / "r.csv")
    assert records.columns == ("model", "case")
    assert records.rows == (("007", "a\nb"), ("NA", "1,50"), ("Total", None))
    assert records.lines == (4, 7, 8)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_text_is_the_same_in_each_encoding(tmp_path, encoding):
    (tmp_path / "a.txt").write_bytes("é: 5 €\r\n§ ×\x1b".encode(encoding))
    assert read_text(tmp_path / "a.txt") == "é: 5 €\n§ ×\x1b"


@given(text=st.text(st.characters(codec="utf-8", exclude_characters="\r\ufeff"), max_size=8))
def test_utf_8_is_never_taken_for_another_encoding(tmp_path_factory, text):
    file = tmp_path_factory.getbasetemp() / "short.txt"
    for content in (text, f"£5{text}"):
        file.write_bytes(content.encode())
        assert read_text(file) == content


def test_a_missing_file_is_named(tmp_path, load):
    with pytest.raises(InputError, match=r"absent\.csv: No such file"):
        load(tmp_path / "absent.csv")
