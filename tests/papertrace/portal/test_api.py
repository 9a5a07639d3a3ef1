from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from http.client import HTTPConnection

import httpx2
import pytest
from fastapi.testclient import TestClient

import papertrace
from common.tei.reader import MAX_BYTES
from papertrace.cli import main
from papertrace.portal.app import create_app
from papertrace.sources.tracer import EXAMPLE, Tracer


@pytest.fixture
def client(portal):
    with httpx2.Client(base_url=portal, trust_env=False, timeout=60) as client:
        yield client


def test_it_listens_on_loopback_and_answers_only_to_its_own_name(portal, client):
    assert portal.startswith("http://127.0.0.1:")
    assert client.get("/", headers={"Host": "localhost"}).status_code == 200
    assert client.get("/", headers={"Host": "other.example"}).status_code == 400


def test_a_taken_port_is_one_line(portal, capsys):
    with pytest.raises(SystemExit):
        main(["serve", "--port", portal.rpartition(":")[2]])
    assert capsys.readouterr().err.startswith("error: cannot listen on 127.0.0.1")


def test_twenty_clients_get_their_own_answers_among_bad_requests(client, sample, tracer):
    papers = sorted((sample / "paper-xml").iterdir())[:20]

    def ask(path):
        refused = client.post("/api/trace", files={"file": ("cut.xml", path.read_bytes()[:500])})
        assert refused.status_code == 422 and refused.json()["detail"].startswith(
            "cut.xml is not well-formed"
        )
        return client.post("/api/trace", files={"file": (path.name, path.read_bytes())}).json()

    with ThreadPoolExecutor(20) as clients:
        answers = list(clients.map(ask, papers))
    assert answers == [asdict(tracer.trace(path)) | {"file": path.name} for path in papers]


def test_an_upload_over_the_limit_is_refused_before_it_is_sent(portal, client):
    connection = HTTPConnection(portal.removeprefix("http://"), timeout=30)
    headers = {"Content-Length": str(2 * MAX_BYTES), "Content-Type": "multipart/form-data; boundary=x"}
    connection.request("POST", "/api/trace", headers=headers)
    assert connection.getresponse().status == 413
    connection.close()
    assert client.get("/api/status").json()["max_bytes"] == MAX_BYTES


def test_an_upload_of_unstated_length_is_cut_off(tracer):
    head = b'--x\r\nContent-Disposition: form-data; name="file"; filename="big.xml"\r\n\r\n'
    reply = TestClient(create_app(tracer)).post(
        "/api/trace",
        content=iter([head, bytes(MAX_BYTES + 2**16)]),
        headers={"Content-Type": "multipart/form-data; boundary=x"},
    )
    assert reply.status_code == 413


def test_malformed_requests_get_one_sentence(client):
    assert client.post("/api/trace").json() == {"detail": "body.file: Field required"}
    assert client.post("/api/trace?top=0", files={"file": EXAMPLE.read_bytes()}).status_code == 422
    assert "--run" in client.post("/api/recommend", json={"title": "Kites"}).json()["detail"]


def test_the_schema_lists_the_api(client):
    paths = {f"/api/{name}" for name in ("status", "trace", "recommend", "bibtex")}
    assert client.get("/openapi.json").json()["paths"].keys() == paths


def test_a_pdf_goes_through_grobid(grobid, pdf):
    client = TestClient(create_app(Tracer(grobid=grobid.url)))
    answer = client.post("/api/trace?top=1", files={"file": pdf.read_bytes()}).json()
    assert [source["id"] for source in answer["references"]] == ["b0"]


def test_recommendations_are_those_of_the_python_api(recommending_portal, recommender_run):
    draft = {"title": "Link prediction with attention", "cites": ["p003"], "top": 3}
    url = f"{recommending_portal}/api/recommend"
    answer = httpx2.post(url, json=draft, trust_env=False, timeout=60).json()["recommendations"]
    expected = papertrace.load_recommender(recommender_run).recommend(**draft)
    assert [(one["id"], one["reasons"]) for one in answer] == [(one.id, one.reasons) for one in expected]
    refused = httpx2.post(url, json=draft | {"cites": ["nothing"]}, trust_env=False)
    assert refused.status_code == 422 and "not in the graph" in refused.json()["detail"]
