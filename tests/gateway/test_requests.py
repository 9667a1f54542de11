"""What goes to a base URL, and what is refused first."""

import subprocess
import sys

import pytest

from bakeoff.domain.candidate import ModelSpec
from bakeoff.errors import InputError
from bakeoff.gateway.client import Gateway
from support.calls import KEY, PRICE, QUESTION, complete, model_at
from support.server import Server, say


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions", "?api-version=1"])
def test_the_name_and_parameters_go_as_typed(ending):
    params = {"temperature": 0, "extra_body": {"top_k": 3}, "tool_choice": "auto"}
    with Server(lambda _: say("42")) as server:
        complete(model_at(server, model="openai/x:8b", base_url=server.url + ending, params=params))
    [request] = server.requests
    assert request.path == "/v1/chat/completions"
    assert request.body == {"model": "openai/x:8b", "messages": QUESTION, "temperature": 0, "top_k": 3}


def test_only_the_named_key_is_sent():
    env = {"OPENAI_API_KEY": "sk-other-1", "BAKEOFF_API_KEY": "sk-other-2", "M_KEY": f" {KEY}\n"}
    with Server(lambda _: say("42")) as server:
        for fields in ({}, {"api_key_env": None}, {"api_key_env": "UNSET", "key_optional": True}):
            complete(model_at(server, **fields), env=env)
    assert [request.headers.get("authorization") for request in server.requests] == [f"Bearer {KEY}", None, None]


def test_the_proxy_variables_are_heeded():
    with Server(lambda _: say("direct")) as server, Server(lambda _: say("proxied")) as proxy:
        env = {"HTTP_PROXY": proxy.origin}
        assert complete(model_at(server), env=env).text == "proxied"
        assert complete(model_at(server), env={**env, "no_proxy": "127.0.0.1"}).text == "direct"


def test_every_fault_of_set_up_is_in_one_message():
    faults = {
        "UNSET is not set": {"api_key_env": "UNSET"},
        "PASTED holds a line break": {"api_key_env": "PASTED"},
        "should look like http://": {"base_url": "localhost:8000/v1"},
        "holds a password": {"base_url": "http://me:hunter2@127.0.0.1/v1"},
        "remove extra_headers": {"params": {"extra_headers": {"Authorization": "hunter2"}}},
    }
    common = {"model": "m", "base_url": "http://127.0.0.1/v1", "price": PRICE}
    specs = [ModelSpec(name=f"m{n}", **common | fields) for n, fields in enumerate(faults.values())]
    with pytest.raises(InputError) as raised:
        Gateway(specs, {"PASTED": "sk-1\nHost: x"})
    for n, (words, line) in enumerate(zip(faults, str(raised.value).splitlines(), strict=True)):
        assert line.startswith(f"m{n}: ") and words in line
    assert "hunter2" not in str(raised.value)


def test_a_base_url_and_its_list_price_need_no_litellm():
    program = """
import sys
from bakeoff.domain.candidate import ModelSpec
from bakeoff.gateway.client import Gateway
prices = Gateway([ModelSpec(name="m", model="gpt-6-luna", base_url="http://127.0.0.1/v1")], {}).prices
print(prices["m"].source, "litellm" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "list False\n"
