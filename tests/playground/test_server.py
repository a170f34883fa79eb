import json
import re
import socket

import pytest
from click.testing import CliRunner
from starlette.testclient import TestClient

import ppl
from ppl import limits, starters
from ppl.cli import main
from ppl.playground import documents
from ppl.playground.server import application

RADAR = "P(Musuh) = 0.01\nP(Alarm | Musuh) = 0.95\nP(Alarm | not Musuh) = 0.03\nquery P(Musuh | Alarm)\n"
SERVED = 'import "parts/radar.ppl"\ndata log "log.csv"\nlearn Rain from log\n'


def client_for(file=None):
    return TestClient(application(file), base_url="http://127.0.0.1:8642")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kuliah é")
    (folder / "parts").mkdir()
    (folder / "parts" / "radar.ppl").write_text(RADAR)
    (folder / "log.csv").write_text("Rain\nyes\nno\nno\nno\n")
    (folder / "private.ppl").write_text("P(Secret) = 0.5")
    (folder / "private.csv").write_text("Secret\nx\n")
    (folder / "model.ppl").write_text(SERVED + "query ) a slip, which must not hide the lines above\n")
    return folder


@pytest.fixture(scope="module")
def client(folder):
    with client_for(folder / "model.ppl") as client:
        yield client


def ask(client, name, text, **fields):
    return client.post(f"/api/{name}", json={"text": text, **fields}).json()


def codes(reply):
    return [problem["code"] for problem in reply["diagnostics"]]


def setup_of(client):
    return json.loads(re.search('id="setup">(.*?)</script>', client.get("/").text, re.S)[1])


def test_answers_and_their_working(client):
    (card,) = ask(client, "answers", RADAR)["cards"]
    assert "0.2423 (95/392)" in card["html"]
    assert "0.0392" in ask(client, "solution", RADAR, label=card["label"])["html"]


def test_indonesian_numbers_have_a_decimal_comma(client):
    assert "0,2423 (95/392)" in ask(client, "answers?lang=id", RADAR)["cards"][0]["html"]
    assert "3,9%" in (svg := ask(client, "picture?lang=id", RADAR)["svg"]) and "T: 0,0392" in svg


def test_every_example_is_answered_drawn_and_explained(client):
    for example in documents.examples():
        reply = ask(client, "answers", example.text)
        assert reply["cards"] and not reply["diagnostics"]
        assert "%" in ask(client, "picture", example.text)["svg"]
        assert all(
            ask(client, "solution", example.text, label=card["label"])["html"] for card in reply["cards"]
        )


def test_an_error_is_placed_as_javascript_counts(client):
    text = "# 🌧\nP(Rain) = 0.5\nquery Rian"
    (problem,) = ask(client, "answers", text)["diagnostics"]
    assert text.encode("utf-16-le")[2 * problem["start"] : 2 * problem["end"]].decode("utf-16-le") == "Rian"


def test_an_assignment_is_told_where_to_go(client):
    (problem,) = ask(client, "answers", starters.text("assignment"))["diagnostics"]
    assert "ppl run" in problem["help"]


def test_one_failing_query_leaves_the_others(client):
    reply = ask(client, "answers", "P(A) = 1\nquery P(A | not A)\nquery P(A) expect 0.5")
    assert (codes(reply), len(reply["cards"])) == (["impossible-evidence", "expect"], 1)


def test_evidence_that_an_edit_removed_is_dropped(client):
    reply = ask(
        client, "picture", RADAR, evidence=[["Alarm", "T"], ["Gone", "T"], ["Musuh", "?"]], target="Musuh"
    )
    assert reply["evidence"] == [["Alarm", "T"]]
    assert "24.2%" in reply["svg"]
    assert reply["card"]["query"] == "Musuh | Alarm=T"


def test_the_texts_own_observations_hold_in_the_picture(client):
    reply = ask(client, "picture", RADAR + "observe Alarm", evidence=[["Alarm", "F"]])
    assert (codes(reply), reply["evidence"]) == (["observed"], [])
    assert "24.2%" in reply["svg"]


def test_impossible_evidence_is_told_once_and_shows_no_posterior(client):
    reply = ask(client, "picture", "P(A) = 1; P(B) = 0.5", evidence=[["A", "F"]], target="B")
    assert codes(reply) == ["impossible-evidence"]
    assert "50.0%" not in reply["svg"] and "card" not in reply


def test_the_served_files_imports_and_data_are_read(client):
    cards = ask(client, "answers", SERVED + "query P(Rain)\nquery P(Alarm)")["cards"]
    assert "0.25" in cards[0]["html"] and "0.0392" in cards[1]["html"]


@pytest.mark.parametrize(
    "text",
    [
        'import "private.ppl"',
        'import "parts/../private.ppl"',
        'import "{folder}/private.ppl"',
        'import "absent.ppl"',
        'data d "private.csv"',
        'import "parts/radar.ppl"\nfor i in 1..1 {{ for j in 1..1 {{ import "private.ppl" }} }}',
    ],
)
def test_no_other_file_is_read(client, folder, text):
    for name in ("answers", "picture", "solution"):
        assert codes(ask(client, name, text.format(folder=folder.as_posix()))) == ["file-not-served"]


def test_a_network_file_opens_as_text_and_a_reload_reads_it_again(tmp_path):
    path = tmp_path / "radar.bif.gz"
    ppl.parse(RADAR).save(path)
    with client_for(path) as client:
        ((_title, name, text),) = setup_of(client)["opened"]
        assert name == "radar.ppl"
        assert "95/392" in ask(client, "answers", text + "query Musuh | Alarm=T")["cards"][0]["html"]
        ppl.parse("P(Rain) = 0.5").save(path)
        assert "Rain" in setup_of(client)["opened"][0][2]
        path.unlink()
        assert "no such file" in client.get("/").text


def test_a_network_too_long_to_edit_is_imported(tmp_path, monkeypatch):
    ppl.parse(RADAR).save(tmp_path / "radar.bif")
    monkeypatch.setattr(limits, "REQUEST_BYTES", 80)
    document, access = documents.open_file(tmp_path / "radar.bif")
    assert 'import "radar.bif"' in document.text
    assert len(documents.compile_text(document.text, access).network.variables) == 2


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "other.example"}, 400),
        ({"host": "localhost.other.example:8642"}, 400),
        ({"origin": "http://other.example"}, 403),
        ({"origin": "http://127.0.0.1:9999"}, 403),
        ({"origin": "null"}, 403),
        ({"host": "localhost:8642", "origin": "http://localhost:8642"}, 200),
    ],
)
def test_only_its_own_page_may_ask(client, headers, status):
    assert client.get("/", headers=headers).status_code == status
    assert client.post("/api/answers", json={"text": ""}, headers=headers).status_code == status


@pytest.mark.parametrize(
    "body",
    [
        "",
        "[]",
        "{}",
        '{"text": 1}',
        '{"text": "\\ud800"}',
        '{"text": "", "evidence": [["A", []]]}',
        "[" * 10**5,
    ],
    ids=lambda body: body[:40],
)
def test_a_malformed_request_is_refused(client, body):
    assert client.post("/api/picture", content=body).status_code == 400


def test_a_request_past_the_size_limit_is_refused(client):
    assert codes(ask(client, "answers", " " * limits.REQUEST_BYTES)) == ["too-large"]


@pytest.mark.parametrize(
    ("limit", "value", "code"),
    [("REQUEST_SECONDS", 0.01, "time-limit"), ("REQUEST_MEMORY", 1, "memory-limit")],
)
def test_work_past_a_limit_is_stopped(monkeypatch, limit, value, code):
    monkeypatch.setattr(limits, limit, value)
    with client_for() as client:
        assert codes(ask(client, "answers", RADAR)) == [code]


def test_a_busy_port_or_a_missing_file_is_a_clear_error(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = CliRunner().invoke(main, ["serve", "--port", str(taken.getsockname()[1])])
    assert (result.exit_code, "in use" in result.stderr) == (1, True)
    result = CliRunner().invoke(main, ["serve", str(tmp_path / "absent.ppl")])
    assert (result.exit_code, "no such file" in result.stderr) == (1, True)
