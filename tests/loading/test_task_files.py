import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bakeoff.domain.rubric import Check
from bakeoff.domain.task import McpServer, PythonFunction
from bakeoff.errors import InputError
from bakeoff.loading.task_file import CaseEntry, TaskSettings

PLAIN = """\
context: Café sales
data:
  sales: sales.csv
cases:
  - prompt: How many sales?
    expect: SELECT count(*) AS n FROM sales
"""


def test_a_case_needs_only_a_prompt_and_expect(project):
    [case] = project.task(PLAIN).cases
    [tier] = case.rubric.tiers
    assert case.id == "how-many-sales-7a4006e2"
    assert (tier.points, case.rubric.truth[tier.matches].rows) == (100, ((5,),))


def test_a_made_id_survives_other_cases_and_tells_similar_prompts_apart(project):
    [alone] = project.task(PLAIN).cases
    others = "".join(f"  - {{prompt: '{p}', expect: SELECT 1}}\n" for p in ("How many sales!", "売上は", "利益は"))
    ids = [case.id for case in project.task(PLAIN.replace("cases:\n", f"cases:\n{others}")).cases]
    assert ids[-1] == alone.id
    assert len(set(ids)) == 4


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN.encode("utf-8-sig"),
        PLAIN.replace("\n", "\r\n").encode(),
        PLAIN.encode("utf-16"),
        PLAIN.encode("cp1252"),
        f"---\n{PLAIN}\n\n---\n".encode(),
        PLAIN.replace("sales.csv", ".\\sales.csv").encode(),
        PLAIN.replace("sales.csv", "{file: sales.csv, sheet: }").encode(),
        f"{PLAIN}    tags:\n".encode(),
    ],
)
def test_a_file_saved_another_way_is_the_same_task(project, saved):
    assert project.task(saved) == project.task(PLAIN)


def test_json_with_tabs_and_escaped_emoji(project):
    task = {"cases": [{"id": 7, "prompt": "Sales 📈 in C:\\ud83d?\tGo", "expect": "SELECT 1"}]}
    [case] = project.task(json.dumps(task, indent="\t").encode(), "task.json").cases
    assert (case.id, case.prompt[0].content) == ("7", task["cases"][0]["prompt"])


def test_scalars_mean_what_was_typed(project):
    task = project.task("""
        as_of: 2025-06-30
        cases:
          - {id: 1.10, prompt: no, tags: [yes, 007, 2025-01-01, 12:30], expect: SELECT 1}
          - id: 1.1
            prompt: 42
            tags: off, on
            truth:
              t: {sql: "SELECT 'NO' AS country, 1 AS n", ordered: yes, aliases: {NO: Norway}, tolerance: {n: 1e-2}}
            task: [{points: 100, matches: t, rows: [NO]}]
    """)
    first, second = task.cases
    truth = second.rubric.truth["t"]
    assert (task.as_of, first.id, second.id) == ("2025-06-30", "1.10", "1.1")
    assert (first.prompt[0].content, second.prompt[0].content) == ("no", "42")
    assert (first.tags, second.tags) == (("yes", "007", "2025-01-01", "12:30"), ("off", "on"))
    assert (truth.ordered, truth.aliases, truth.tolerance) == (True, {"NO": ("Norway",)}, {"n": 0.01})


@pytest.mark.parametrize("day", ["2025/6/30", "30 June 2025", "06/30/2025", "30.06.2025", "2025-06-30T09:00:00"])
def test_as_of_in_any_certain_spelling(project, day):
    assert project.task(f"as_of: {day}\n{PLAIN}").as_of == "2025-06-30"


def test_anchors_and_merges(project):
    first, second = project.task("""
        cases:
          - &base {id: a, prompt: One, tags: [x], expect: SELECT 1}
          - {id: b, <<: *base, prompt: Two}
    """).cases
    assert (second.id, second.prompt[0].content, second.tags, second.rubric) == ("b", "Two", ("x",), first.rubric)


def test_tools_checks_and_system_prompt(project):
    project.write("tools.py", "")
    task = project.task("""
        system_prompt: Be brief.
        tools:
          - {command: python "my server.py" 8, env: [TOKEN]}
          - {url: "http://127.0.0.1:9000/mcp", headers_env: {Authorization: AUTH}}
          - tools.py:lookup
        must_not: [{criterion: Gives a dose., blocking: true}]
        cases:
          - prompt: [{role: User, content: Help}]
            rubric: [{criterion: Is kind., points: 5, tags: [axis:tone]}, {criterion: Guesses., points: -2}]
            must: [{name: Cites, pattern: 'source:'}]
    """)
    rubric = task.cases[0].rubric
    assert task.system_prompt == "Be brief."
    assert task.tools == (
        McpServer(command=("python", "my server.py", "8"), env=("TOKEN",)),
        McpServer(url="http://127.0.0.1:9000/mcp", headers_env={"Authorization": "AUTH"}),
        PythonFunction(file="tools.py", function="lookup"),
    )
    assert rubric.checks == (
        Check(name="Gives a dose.", must=False, criterion="Gives a dose.", blocking=True),
        Check(name="Cites", must=True, pattern="source:"),
    )
    assert [(c.points, c.tags) for c in rubric.criteria] == [(5, ("axis:tone",)), (-2, ())]


def test_every_fault_is_reported_at_once_with_its_line_and_fix(project):
    message = project.refusal("""
        contxt: Sales
        data: {sales: sales.csv}
        cases:
          - id: a
            promt: One
            expect: SELECT 1
          - id: b
            prompt: Two
            expect: SELECT unit FROM sales
            prompt: Again
          - id: c
            prompt: Three
            truth: {monthly: {sql: SELECT 1 AS n}}
            task:
              - {points: 100, matches: montly}
    """)
    assert message.startswith("5 problems:")
    for fault in (
        "task.yaml:1: unknown key 'contxt'. Did you mean 'context'?",
        "task.yaml:5: case 'a': unknown key 'promt'. Did you mean 'prompt'?",
        "task.yaml:9: case 'b': Binder Error",
        "task.yaml:10: 'prompt' is given twice (first on line 8).",
        "task.yaml:15: case 'c': there is no truth 'montly'. Did you mean 'monthly'?",
    ):
        assert fault in message


def test_each_bad_data_file_is_named_at_its_own_line(project):
    project.write("dates.csv", "day,n\n01/02/2025,1\n")
    project.write("empty.csv", "")
    data = "data:\n  a: dates.csv\n  b: sales.csv\n  c: empty.csv\n  d: absent.csv\n"
    message = project.refusal(data + "cases: [{prompt: Hi, expect: FROM a}]")
    assert message.startswith("3 problems:")
    assert all(f"task.yaml:{line}: table '{name}'" in message for line, name in ((2, "a"), (4, "c"), (5, "d")))


ONE = "cases: [{prompt: Hi, expect: SELECT 1}]\n"


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("", "task.yaml:1: a task file is a mapping"),
        ("- prompt: Hi\n", "a task file is a mapping"),
        ("context: x\n", "`cases` is missing"),
        ("cases: []\n", "`cases` is empty"),
        ("cases: {prompt: Hi}\n", "`cases` must be a list"),
        ("cases:\n  -\n", "task.yaml:2: this must be a mapping"),
        ("cases:\n  - How many sales? Split by U.S. state\n", "task.yaml:2: a case is a mapping"),
        ("cases:\n\t- prompt: Hi\n", "task.yaml:2: is not valid YAML"),
        ("cases:\n\t- prompt: Hi\n", "indented with a tab"),
        ("cases:\n  - prompt: Sales: by month\n", "quote text that holds `: `"),
        ('cases:\n  - prompt: "Hi\n    expect: SELECT 1\n', "task.yaml:2: is not valid YAML"),
        ("context:\xa0Hi\ncases: []\n", "task.yaml:1: is not valid YAML"),
        ("context:\xa0Hi\ncases: []\n", "no-break space"),
        (f"```yaml\n{ONE}```\n", "Remove the lines of ```"),
        ("cases: [{prompt: How many, roughly, expect: SELECT 1}]", "quote text that holds a comma"),
        ('data: {s: "C:\\data\\s.csv"}\n', "single quotes"),
        (f"{ONE}context: café \x07\n", "task.yaml:2: holds the control character U+0007"),
        (f"{ONE}---\n{ONE}", "task.yaml:2: a second document"),
        (f"context: !!python/name:os.getcwd\n{ONE}", "tag"),
        ("cases: &a [*a]\n", "*a names no earlier &a"),
        (f"as_of: 01/02/2025\n{ONE}", "not one certain day"),
        (f"as_of: June 2025\n{ONE}", "not one certain day"),
        (f"as_of: 2025-02-30\n{ONE}", "not one certain day"),
        (f"data: {{sales: sale.csv}}\n{ONE}", "there is no file sale.csv. Did you mean 'sales.csv'?"),
        (f"data: {{sales: {{file: sales.csv, shet: a}}}}\n{ONE}", "Did you mean 'sheet'?"),
        (f"data:\n  sales:\n{ONE}", "task.yaml:2: `sales` must be"),
        (f"tools: [tools.py]\n{ONE}", "file.py:function"),
        (f"tools: ['tools.py:f']\n{ONE}", "there is no file tools.py"),
        (f"tools: [{{command: x, url: 'http://127.0.0.1/'}}]\n{ONE}", "exactly one of"),
        (f"tools: [{{url: 'http://me:pw@127.0.0.1/'}}]\n{ONE}", "holds a credential"),
        (f"must: [{{pattern: '('}}]\n{ONE}", "not a regular expression"),
        (f"must: [{{name: x}}]\n{ONE}", "exactly one of `pattern` and `criterion`"),
        ("cases: [{question: Hi, sql: SELECT 1}]", "unknown key 'sql'. Did you mean 'expect'?"),
        ("cases: [{prompt: Hi}]", "nothing says what a right answer is"),
        ("cases: [{prompt: ' ', expect: SELECT 1}]", "`prompt` is empty"),
        ("cases: [{prompt: {a: b}, expect: SELECT 1}]", "`prompt` must be text"),
        ("cases: [{prompt: Hi, tags: [a, theme: b], expect: SELECT 1}]", "item 2 of `tags` must be text"),
        (f"data: {{s: ~$sales.csv}}\n{ONE}", "Did you mean 'sales.csv'?"),
        ("cases: [{prompt: Hi, expect: 42}]", "`expect` must be a SELECT query"),
        ("cases: [{prompt: Hi, expect: DROP TABLE sales}]", "SELECT"),
        ("cases: [{prompt: Hi, expect: {}}]", "needs one of `sql`, `file`, `value`"),
        ("cases: [{prompt: [{role: assistant, content: Hi}], expect: SELECT 1}]", "must end with"),
        ("cases: [{prompt: [{role: human, content: Hi}], expect: SELECT 1}]", "`role` must be 'system', 'user'"),
        ("cases: [{id: 'a,b', prompt: Hi, expect: SELECT 1}]", "no comma"),
        ("cases: [{prompt: Hi, truth: {t: {sql: SELECT 1}}}]", "matches: t"),
        (
            "cases: [{prompt: Hi, expect: SELECT 1, task: [{points: 150, matches: expect}]}]",
            "less than or equal to 100",
        ),
        ("cases: [{prompt: Hi, rubric: [{criterion: Bad, points: -1}]}]", "positive points"),
        ("cases: [{prompt: Hi, rubric: [{criterion: Good, points: nan}]}]", "finite"),
        (
            "cases:\n- {prompt: Hi, expect: SELECT 1}\n- {prompt: Hi, expect: SELECT 2}",
            "task.yaml:2 has the same prompt",
        ),
    ],
)
def test_a_bad_file_is_refused_by_name(project, content, said):
    assert said in project.refusal(content.encode())


def test_broken_json_is_called_json(project):
    assert "task.json:2: is not valid JSON" in project.refusal('{"cases": [\n{"a": "b" "c": 1}]}', "task.json")


@pytest.mark.parametrize(
    ("case", "said"),
    [
        ("prompt: Top five by # of sales\n  expect: SELECT 1", "ends with 'Top five by'"),
        ("prompt: 'Top five by # of sales' # quoted\n  expect: SELECT 1 # one", None),
        ("prompt: Hi\n  expect: >\n    SELECT 1 -- one\n    + 1\n  tags: a", "hides the SQL"),
        ("prompt: Hi\n  expect: SELECT 1 -- one\n    + 1", "hides the SQL"),
        ("prompt: Hi\n  expect: >\n    SELECT 1\n    + 1 -- two\n  tags: a", None),
        ("prompt: Hi\n  expect: |\n    SELECT 1 -- one\n    + 1", None),
    ],
)
def test_text_that_yaml_swallows_is_warned_of(project, case, said):
    project.write("task.yaml", f"cases:\n- {case}")
    assert [said in warning for warning in project.load("task.yaml").warnings] == ([True] if said else [])


def test_limits(project):
    laughs = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12))
    chain = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 50))
    assert "limit of 2,000,000 values" in project.refusal(laughs)
    assert "100,000,000 characters" in project.refusal(f"a: &a {'x' * 1_000_000}\nb: [{'*a, ' * 101}]")
    assert "limit of 32 levels" in project.refusal("cases: " + "[" * 100_000)
    assert "limit of 32 levels" in project.refusal(chain)
    assert "limit of 20 MB" in project.refusal(b"#" * 20_000_001)


def test_a_flood_of_faults_is_cut_short(project):
    message = project.refusal("cases:\n" + "  - {promt: Hi}\n" * 200)
    assert message.startswith("200 problems:")
    assert message.endswith("… and 150 more.")


KEYS = st.sampled_from([*TaskSettings.model_fields, *CaseEntry.model_fields, "sql", "key", "matches", "points", "role"])
VALUES = st.recursive(
    st.none() | st.integers(-1, 101) | st.sampled_from(["", "x", "user", "SELECT 1 AS x", "absent.csv", "\0"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@settings(max_examples=60, suppress_health_check=list(HealthCheck))
@given(top=st.dictionaries(KEYS, VALUES, max_size=2), case=st.dictionaries(KEYS, VALUES, max_size=3))
def test_any_shape_loads_or_is_refused_with_its_place(project, top, case):
    project.write("task.json", json.dumps({"cases": [{"prompt": "Hi", "expect": "SELECT 1"} | case]} | top))
    try:
        assert project.load("task.json").tasks[0].cases
    except InputError as refusal:
        assert "task.json:1: " in str(refusal)
