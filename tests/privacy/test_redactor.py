"""Which values are hidden, and where."""

import pytest

from bakeoff.domain.candidate import CommandSpec, ModelSpec, ServiceSpec
from bakeoff.domain.credentials import without_credentials
from bakeoff.domain.task import McpServer
from bakeoff.gateway.secrets import Redactor
from bakeoff.reports.text import markdown_cell

KEY = "9f8e7d6c5b4a39281706"


@pytest.mark.parametrize(
    ("name", "value", "secret"),
    [
        ("A_API_KEY", "sk-1234", "sk-1234"),
        ("HF_TOKEN", "hf_abc123", "hf_abc123"),
        ("STRIPE_KEY", "rk_live_51Hx9aZk2LmQ8rTb", "rk_live_51Hx9aZk2LmQ8rTb"),
        ("OPENAI_API_KEY_PROD", KEY, KEY),
        ("AWS_SECRET_ACCESS_KEY", "/Jalr/Utn7EM1K7MD3NGbPx", "/Jalr/Utn7EM1K7MD3NGbPx"),
        ("MINE", "Bearer abc.def1", "abc.def1"),
        ("PGPASSWORD", "hunter2", "hunter2"),
        ("MYSQL_PWD", "correct horse battery", "correct horse battery"),
        ("DB_PASS", 'a"b\\c1d', 'a\\"b\\\\c1d'),
        ("DATABASE_URL", "postgresql://app:p%40ss-w0rd@db/shop", "p@ss-w0rd"),
        ("DATABASE_URL", "postgresql://app:p@ss-w0rd@db/shop", "p%40ss-w0rd"),
        ("REDIS_URL", "redis://:a/b+c9d8@cache:6379/0", "a/b+c9d8"),
        ("WAREHOUSE", "host=db password='two w0rds' user=app", "two w0rds"),
        ("ODBC", "Server=db;Uid=app;Pwd=Zq7pw-88;", "Zq7pw-88"),
        ("ODBC", "Server=db;User Id=app;Password=two w0rds & more;Encrypt=yes", "two w0rds & more"),
        ("MYSQL_DSN", "app:Zx9Qw8kk@tcp(db:3306)/shop", "Zx9Qw8kk"),
        ("ORACLE", "jdbc:oracle:thin:scott/Tiger123@//db:1521/shop", "Tiger123"),
        ("WAREHOUSE", '{"user": "app", "password": "Summer2024"}', "Summer2024"),
        ("DBPASS", "Summer2024", "Summer2024"),
        ("DB_PW", "Summer2024", "Summer2024"),
        ("SERVICE", "https://tok3nabc@service.example/answer", "tok3nabc"),
        ("SERVICE", "https://service.example/sk-live-abcdef123456/answer", "sk-live-abcdef123456"),
        ("SERVICE", "https://service.example/answer?app=7&jwt=abc.de1.ghi", "abc.de1.ghi"),
        ("SENTRY_DSN", f"https://{KEY}@errors.example/1", KEY),
        ("WEBHOOK", f"https://chat.example/services/{KEY}", KEY),
    ],
)
def test_a_secret_is_hidden_everywhere(name, value, secret):
    redact = Redactor({name: value}, [ModelSpec(name="m", model="m", api_key_env="MINE")])
    assert redact(f"<{secret}> \ud83d") == redact.for_content()(f"<{secret}> \ud83d") == "<[redacted]> \ufffd"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PARTITION_KEY", "customer_id"),
        ("SORT_KEY", "created_at_2024"),
        ("S3_KEY", "exports/2024/orders.csv"),
        ("TOKEN_MODEL", "gpt-4o-2024-08-06"),
        ("API_KEY_HEADER", "X-Api-Key"),
        ("MAX_TOKEN", "100000"),
        ("SSH_PRIVATE_KEY", "/keys/id_rsa"),
        ("OLLAMA_API_KEY", "ollama"),
        ("BAKEOFF_API_KEY", "anything"),
        ("POSTGRES_PASSWORD", "postgres"),
        ("COMPASS", "north2024"),
        ("IMAGE", "acme/agent2024@sha256:0a1b"),
        ("REGION", "eu-west-1"),
        ("EMPTY_API_KEY", ""),
    ],
)
def test_an_ordinary_value_stays_in_what_is_run_or_graded(name, value):
    redact = Redactor({name: value}, [McpServer(command=("server",), env=(name,))])
    assert redact.for_content()(f"SELECT {value} FROM t") == f"SELECT {value} FROM t"


def test_a_password_that_is_a_word_is_hidden_where_it_is_a_password():
    redact = Redactor({"DATABASE_URL": "postgresql://app:shop@db/shop", "PGPASSWORD": "swordfish"})
    assert redact.for_content()("swordfish at app:shop@db/shop") == "swordfish at app:[redacted]@db/shop"
    assert redact("tried swordfish, then mysql://me:other@db") == "tried [redacted], then mysql://me:[redacted]@db"


@pytest.mark.parametrize(
    "url",
    [
        "https://a.example/v1?api-version=2024-10-21",
        "http://127.0.0.1:8000/v1?owner=me@a.example",
        "https://a.example/openai/deployments/gpt-4o-mini-2024-07-18",
    ],
)
def test_a_url_with_no_key_is_stored_whole(url):
    assert without_credentials(url) == url


@pytest.mark.parametrize("part", ["?code={}", "?a=1&accessToken={}", "?x={}&a=1", "/s/{}/mcp"])
def test_a_key_in_a_url_is_not_stored(part):
    spec = ServiceSpec(name="s", url="https://a.example" + part.format(KEY))
    assert spec.model_dump(mode="json")["url"] == "https://a.example" + part.format("[redacted]")
    assert Redactor({}, [spec])(f"no route for {KEY}") == "no route for [redacted]"


@pytest.mark.parametrize(
    "items", ["--api-key|{}", "--token={}", "postgresql://app:{}@db/shop", "--header|Authorization: Bearer {}"]
)
def test_a_key_in_a_command_is_not_stored(items):
    spec = CommandSpec(name="c", command=("agent", "--key", "customer_id", *items.format(KEY).split("|")), folder=".")
    assert KEY not in spec.model_dump_json() + Redactor({}, [spec])(KEY)
    assert "customer_id" in spec.model_dump_json()


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("ask @octocat or @acme/data_team.", "ask `@octocat` or `@acme/data_team`."),
        ("fixes #12, GH-3 and acme/shop#4", "fixes `#12`, `GH-3` and acme/shop`#4`"),
        ("![x](https://a.example/p.png?q=1)", r"!\[x\](`https://a.example/p.png?q=1`)"),
        ("www.a.example or me@a.example", "`www.a.example` or `me@a.example`"),
        ("`@a` @b@c", r"\``@a`\` `@b`@c"),
        ("https://a.example/|`<b>", r"`https://a.example/`\|\`\<b\>"),
        ("&#64;a", r"\&`#64`;a"),
        ("claude@20240620, C# and #", "claude@20240620, C# and #"),
    ],
)
def test_markdown_notifies_nobody_and_links_nowhere(text, markdown):
    assert markdown_cell(text) == markdown
