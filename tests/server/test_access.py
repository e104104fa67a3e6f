import pytest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from starlette.applications import Starlette
from starlette.middleware.opentelemetry import OpenTelemetryMiddleware
from starlette.testclient import TestClient

from comity.server.app import create_app


@pytest.fixture(scope="module")
def named(fast):
    app = create_app(fast, hosts=["Comity"], public_url="https://mod.example:8443/tox/")
    return TestClient(app)


@pytest.mark.parametrize(
    "host",
    [
        "localhost:8000",
        "LOCALHOST.",
        "a.localhost",
        "127.0.0.1",
        "[::1]:80",
        "comity:80",
        "mod.example",
    ],
)
def test_a_server_with_no_key_answers_to_addresses_and_names_that_it_was_given(named, host):
    assert named.get("/health", headers={"Host": host}).is_success


@pytest.mark.parametrize(
    "host",
    [
        "elsewhere.example",
        "localhost.example",
        "127.0.0.1.example",
        "a@localhost",
        "a.mod.example",
        "[",
    ],
)
@pytest.mark.parametrize("path", ["/", "/v1/model", "/v1/classify"])
def test_a_server_with_no_key_refuses_other_names(named, host, path):
    reply = named.get(path, headers={"Host": host, "X-Forwarded-Host": "localhost"})
    assert reply.status_code == 403 and "--allow-host" in reply.json()["error"]["message"]


def test_a_server_with_a_key_answers_to_any_name(fast):
    client = TestClient(create_app(fast, keys=["k"]), headers={"Host": "elsewhere.example"})
    assert client.get("/v1/model?key=k").is_success


def test_a_tracer_in_the_framework_sees_no_key(fast, monkeypatch):
    exporter, provider, seen = InMemorySpanExporter(), TracerProvider(), []
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    build = Starlette.build_middleware_stack

    def instrumented(application):
        traced = OpenTelemetryMiddleware(build(application), tracer_provider=provider)

        async def spy(scope, receive, send):
            seen.append(repr(scope))
            await traced(scope, receive, send)

        return spy

    monkeypatch.setattr(Starlette, "build_middleware_stack", instrumented)
    client = TestClient(create_app(fast, keys=["s3cret"]))
    headers = {"Authorization": "Bearer s3cret", "X-Goog-Api-Key": "s3cret"}
    for query in "alt=json&key=s3cret", "%6Bey=s3cret", "access_token=s3cret":
        assert client.post(f"/v1/classify?{query}", json={"text": "a"}, headers=headers).is_success
    spans = [span.to_json() for span in exporter.get_finished_spans()]
    assert len(spans) == 3 and "alt=json" in spans[0]
    assert "s3cret" not in "".join(spans + seen)


@pytest.mark.parametrize(
    ("options", "says"),
    [
        (["--host", "0.0.0.0"], "needs an API key"),
        (["--workers", "0"], "--workers"),
        (["--allow-host", "https://a.example/"], "not a host name"),
        (["--public-url", "a.example"], "--public-url"),
    ],
)
def test_unsafe_or_wrong_options_stop_it_before_it_listens(comity, monkeypatch, options, says):
    monkeypatch.delenv("COMITY_API_KEY", raising=False)
    assert says in comity("serve", "--model", "fast", *options, code=1).err
