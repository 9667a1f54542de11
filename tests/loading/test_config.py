import os
from pathlib import Path

import pytest

from bakeoff.domain.candidate import CommandSpec, LongContextRates, ModelSpec, Price, ServiceSpec
from bakeoff.errors import InputError
from bakeoff.loading.config import read_environment, resolve_models

GATEWAY = "http://127.0.0.1:4000/v1"
SECRET = "hunter2-Zq81"
CONFIG = """
    models:
      luna-low: {model: openai/luna, api_key_env: TEAM_KEY, params: {reasoning_effort: low}}
      in-house:
        model: m1
        base_url: http://127.0.0.1:8000/v1
        price:
          <<: {input: 2, cached_input: 0.5, cache_write: 2.5, output: 8}
          long_context: {from_tokens: 200_000, input: 4, output: 12}
      pipeline: {command: [python, agent.py, 3], timeout: 30}
      service: {url: "http://127.0.0.1:9000/answer", headers_env: {X-Api-Key: SERVICE_KEY}}
      4.10: {price: {input: 0, output: 0}}
"""


def test_each_kind_of_candidate(project):
    project.write("conf/mine.yaml", CONFIG)
    names = ["luna-low", "in-house", "pipeline", "service", "4.10", "xai/other"]
    tier = LongContextRates(from_tokens=200_000, input=4, output=12)
    price = Price(input=2, cached_input=0.5, cache_write=2.5, output=8, long_context=(tier,))
    assert resolve_models(names, Path("conf/mine.yaml"), None) == [
        ModelSpec(name="luna-low", model="openai/luna", api_key_env="TEAM_KEY", params={"reasoning_effort": "low"}),
        ModelSpec(name="in-house", model="m1", base_url="http://127.0.0.1:8000/v1", price=price),
        CommandSpec(name="pipeline", command=("python", "agent.py", "3"), folder=str(Path.cwd() / "conf"), timeout=30),
        ServiceSpec(name="service", url="http://127.0.0.1:9000/answer", headers_env={"X-Api-Key": "SERVICE_KEY"}),
        ModelSpec(name="4.10", model="4.10", price=Price(input=0, output=0)),
        ModelSpec(name="xai/other", model="xai/other"),
    ]


def test_base_url_covers_only_models_without_their_own_and_gets_no_other_key(project):
    project.write("bakeoff.yaml", CONFIG)
    specs = resolve_models(["luna-low", "bare", "in-house"], None, GATEWAY)
    assert [(spec.base_url, spec.api_key_env, spec.key_optional) for spec in specs] == [
        (GATEWAY, "BAKEOFF_API_KEY", True),
        (GATEWAY, "BAKEOFF_API_KEY", True),
        ("http://127.0.0.1:8000/v1", None, False),
    ]


def test_params_keep_their_types(project):
    params = (
        "{temperature: 0.0, max_tokens: 64, top_p: 1e-1, think: off, version: 2025-01-01, user: '7', seed: null, "
        "stop: [no, END], prompt_cache_key: a, extra_body: {thinking: False, provider: {order: [a]}}}"
    )
    project.write("bakeoff.yaml", f"models: {{m: {{params: {params}}}}}")
    [spec] = resolve_models(["m"], None, None)
    assert spec.model_dump_json(include={"params"}) == (
        '{"params":{"temperature":0.0,"max_tokens":64,"top_p":0.1,"think":"off","version":"2025-01-01","user":"7",'
        '"seed":null,"stop":["no","END"],"prompt_cache_key":"a",'
        '"extra_body":{"thinking":false,"provider":{"order":["a"]}}}}'
    )


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ("{modle: x}", "bakeoff.yaml:2: model 'm': unknown key 'modle'. Did you mean 'model'?"),
        ("{api_base: x}", "Did you mean 'base_url'?"),
        ("{temperature: 0}", "under `params`"),
        ("{price: {input: 1}}", "`output` is missing"),
        ("{price: {input: $1, output: 1}}", "`input` must be a plain number"),
        ("{price: {input: -1, output: 1}}", "greater than or equal to 0"),
        ("{price: {input: 1, output: 1, cached: 1}}", "Did you mean 'cached_input'?"),
        ("{command: [a], model: x}", "can't have `model`"),
        ("{model: x, url: 'http://127.0.0.1/'}", "can't have `url`"),
        ("{model: x, timeout: 3}", "can't have `timeout`"),
        ("{command: []}", "`command` is empty"),
        ("{base_url: '127.0.0.1:8000'}", "http://"),
        (f"{{api_key: {SECRET}}}", "name the variable in `api_key_env`"),
        (f"{{api_key_env: {SECRET}}}", "not its value"),
        (f"{{base_url: 'http://me:{SECRET}@127.0.0.1/v1'}}", "holds a credential"),
        (f"{{url: 'http://127.0.0.1/', headers_env: {{Authorization: Bearer {SECRET}}}}}", "not its value"),
        (f"{{params: {{api_key: {SECRET}}}}}", "`api_key` may hold a key"),
        (f"{{params: {{extra_headers: {{X-Api-Key: {SECRET}}}}}}}", "`X-Api-Key` may hold a key"),
        (f"{{params: {{extra_headers: {{X-Mine: Bearer {SECRET}}}}}}}", "`X-Mine` may hold a key"),
        ("{params: {api_base: 'http://127.0.0.1/'}}", "Set `base_url`"),
        ("{params: {extra_body: {model: other}}}", "something other than `model`"),
        ("{params: {stream: true}}", "set by the loop"),
        ("{params: {num_retries: 3}}", "hide calls from the meter"),
        ("{params: {extra_body: {n: 2}}}", "set by the loop"),
        ("{params: {drop_params: true}}", "drop parameters in silence"),
        ("{params: {timeout: 5}}", "use --timeout"),
    ],
)
def test_a_bad_candidate_is_refused_without_quoting_a_key(project, entry, said):
    project.write("bakeoff.yaml", f"models:\n  m: {entry}\n")
    with pytest.raises(InputError) as refused:
        resolve_models(["m"], None, None)
    assert said in str(refused.value)
    assert SECRET not in str(refused.value)


@pytest.mark.parametrize(
    ("names", "config", "base_url", "said"),
    [
        (["a", "a"], None, None, "named twice"),
        (["a", ""], None, None, "empty"),
        (["luna-lo"], None, None, "Did you mean 'luna-low'"),
        (["a"], Path("absent.yaml"), None, "absent.yaml"),
        (["a"], None, "http://me:pw@127.0.0.1/v1", "--base-url holds a credential"),
    ],
)
def test_bad_arguments(project, names, config, base_url, said):
    project.write("bakeoff.yaml", CONFIG)
    with pytest.raises(InputError, match=said):
        resolve_models(names, config, base_url)


def test_the_environment_wins_over_dot_env_and_is_left_alone(project, monkeypatch):
    project.write(".env", "ONLY_SAVED=a\r\nexport IN_BOTH='b'\r\n".encode("utf-16"))
    monkeypatch.setenv("IN_BOTH", "c")
    env = read_environment()
    assert (env["ONLY_SAVED"], env["IN_BOTH"]) == ("a", "c")
    assert "ONLY_SAVED" not in os.environ
