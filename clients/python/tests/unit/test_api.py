import json
import pickle

import httpx
import pytest
from deepsix import Api, LinkError, ProtocolError, RateLimited, Refused, Session, SessionClosed, Timing, pages


def scripted(*answers):
    """An `Api` that gets these answers in turn, and the requests that it made."""
    requests, remaining = [], list(answers)

    def answer(request):
        requests.append(request)
        return remaining.pop(0)

    client = httpx.AsyncClient(transport=httpx.MockTransport(answer))
    return Api("http://127.0.0.1/game/", client=client, timing=Timing(first_retry=0.001)), requests


def stream(*chunks, cut=False):
    async def body():
        for chunk in chunks:
            yield chunk
        if cut:
            raise httpx.RemoteProtocolError("cut off")

    return httpx.Response(200, content=body())


def line(match, ended):
    return json.dumps({"match": {"id": match, "ended": ended}, "title": "\u2028"}, ensure_ascii=False).encode() + b"\n"


async def test_a_refusal_has_its_terms():
    problem = {"code": "rate_limited", "reason": "too_often", "params": {"max": 3}, "detail": "Slow down"}
    api, _ = scripted(httpx.Response(429, json=problem, headers={"Retry-After": "7"}))

    with pytest.raises(RateLimited, match="Slow down") as raised:
        await api.lobby()

    for error in (raised.value, pickle.loads(pickle.dumps(raised.value))):
        assert (error.reason, error.params, error.retry_after, error.status) == ("too_often", {"max": 3}, 7, 429)


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        (httpx.Response(409, json={"code": "too_stormy", "detail": "Later"}), Refused),
        (httpx.Response(502, text="<h1>Bad gateway</h1>"), LinkError),
        (httpx.Response(404, json=["elsewhere"]), ProtocolError),
        (httpx.Response(200, text="<html>"), ProtocolError),
    ],
)
async def test_a_strange_answer_is_a_typed_error(answer, error):
    with pytest.raises(error) as raised:
        await scripted(answer)[0].lobby()
    assert type(raised.value) is error


async def test_a_name_stays_in_its_place_in_the_path():
    api, requests = scripted(httpx.Response(200, json={}))

    await api.profile("../李?")

    assert requests[0].url.raw_path == b"/game/api/v1/players/..%2F%E6%9D%8E%3F"
    with pytest.raises(ValueError, match="not a name"):
        await api.profile("..")


async def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match="must be a URL"):
        Api("127.0.0.1:8080")
    with pytest.raises(ValueError, match="`quiet` must be over 0"):
        Timing(quiet=0)
    api, _ = scripted()
    with pytest.raises(ValueError, match="line end"):
        api.token = "secret\n"
    with pytest.raises(ValueError, match="no token"):
        await Session(api).open()
    with pytest.raises(SessionClosed, match="not open"):
        await Session(api).ping()


async def test_pages_follow_the_cursor():
    api, requests = scripted(*(httpx.Response(200, json={"next": cursor}) for cursor in ("c", None)))

    assert len([page async for page in pages(api.history, "ada", limit=1)]) == 2
    assert [dict(request.url.params) for request in requests] == [{"limit": "1"}, {"limit": "1", "cursor": "c"}]


async def test_a_stream_of_replays_is_taken_up_without_repeats():
    a, b, c = line("a", 1), line("b", 2), line("c", 2)
    api, requests = scripted(stream(a[:9], a[9:] + b, c[:9], cut=True), stream(b, c))

    assert [replay["match"]["id"] async for replay in api.replays("ada")] == ["a", "b", "c"]
    assert dict(requests[1].url.params) == {"since": "2"}


async def test_a_stream_that_makes_no_progress_fails():
    api, _ = scripted(*(stream(line("a", 1), cut=True) for _ in range(5)))

    with pytest.raises(LinkError, match="cut off"):
        [replay async for replay in api.replays("ada")]
