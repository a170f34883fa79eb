"""What all commands share. Streams and signals need a real process."""

import json
import os
import signal
import subprocess
import sys
import threading

import pytest

from ppl.cli import COMMANDS, common

PPL = [sys.executable, "-m", "ppl"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")


def spawn(*arguments, text, **environment):
    return subprocess.run(
        [*PPL, *arguments], input=text.encode(), capture_output=True, env=os.environ | environment
    )


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(call, name):
    assert name in call("--help").stdout
    result = call(name, "--help")
    assert result.exit_code == 0
    assert "--lang" in result.stdout


@pytest.mark.parametrize(
    ("typed", "advice"), [("rnu", "did you mean run"), ("radar.ppl", "ppl run radar.ppl")]
)
def test_an_unknown_command(call, typed, advice):
    result = call(typed)
    assert result.exit_code == 2
    assert advice in result.stderr


@pytest.mark.parametrize(
    ("settings", "system", "code"),
    [
        ({"LANG": "id_ID.UTF-8"}, "C", "id"),
        ({"LANG": "id_ID.UTF-8", "LC_ALL": "C"}, "C", "en"),
        ({"LANGUAGE": "jv:id:en"}, "C", "id"),
        ({"LANG": "id_ID", "PPL_LANG": "en"}, "C", "en"),
        ({}, "Indonesian_Indonesia.1252", "id"),
        ({}, "id-ID", "id"),
        ({}, "English_Indonesia.1252", "en"),
    ],
)
def test_the_language_follows_the_locale(monkeypatch, settings, system, code):
    monkeypatch.setattr(common.os, "environ", settings)
    monkeypatch.setattr(common.locale, "setlocale", lambda category: system)
    assert common.locale_language() == code


@pytest.mark.parametrize("words", [["-h", "--lang", "id"], ["--lang=ID", "x.ppl", "--digits", "a"]])
def test_help_and_wrong_calls_follow_lang(call, words):
    output = call("run", *words).output
    assert "ppl run" in output
    assert "Usage" not in output


@pytest.mark.parametrize(
    ("failure", "code", "status"),
    [(KeyboardInterrupt, "interrupted", 130), (MemoryError, "out-of-memory", 1), (KeyError, "internal", 1)],
)
def test_any_failure_is_one_json_object(call, monkeypatch, radar_text, failure, code, status):
    def fail(*arguments):
        raise failure

    monkeypatch.delenv("PPL_DEBUG", raising=False)
    monkeypatch.setattr("ppl.questions.query.Query.answer", fail)
    result = call("run", "-", "--json", input=radar_text + "query Alarm")
    output = json.loads(result.stdout)
    assert (result.exit_code, output["results"], output["diagnostics"][0]["code"]) == (status, [], code)


def test_names_cannot_steer_the_terminal(call):
    result = call("run", "-", input='var A <"\x1b[2Jx", y>\nprior A uniform\nquery A')
    assert "[2Jx" in result.output
    assert "\x1b" not in result.output


@pytest.mark.parametrize("encoding", ["cp437", "cp1252"])
def test_an_old_windows_encoding(encoding):
    text = "P(雨) = 0.2\nP(B | 雨) = 0.5\nP(B | ¬雨) = 0.1\nquery P(雨 | B)"
    done = spawn("run", "-", "--explain", text=text, PYTHONIOENCODING=encoding)
    assert (done.returncode, done.stderr) == (0, b"")
    assert "P(\\u96e8 | B)" in done.stdout.decode(encoding)


def test_redirected_output_is_utf8_whatever_the_locale():
    plain = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "PYTHONIOENCODING": ""}
    assert "P(雨) = 0.2" in spawn("run", "-", text="P(雨) = 0.2\nquery P(雨)", **plain).stdout.decode()


def test_a_closed_pipe_is_quiet_and_keeps_the_exit_status(radar_text):
    pipe = subprocess.PIPE
    with subprocess.Popen([*PPL, "run", "-"], stdin=pipe, stdout=pipe, stderr=pipe) as process:
        process.stdout.close()
        process.stdin.write(f"{radar_text}query Alarm\nquery P(Alarm) expect 0.5".encode())
        process.stdin.close()
        errors = process.stderr.read().decode()
    assert process.returncode == 1
    assert errors.count("error[") == 1
    assert "Pipe" not in errors


@posix
@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_only_on_a_terminal(no_color, coloured):
    reader, writer = os.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": no_color}
    subprocess.run([*PPL, "run", "no-such.ppl"], stderr=writer, env=environment)
    shown = os.read(reader, 4096)
    os.close(reader)
    os.close(writer)
    assert b"error[no-file]" in shown
    assert (b"\x1b[" in shown) == coloured


def test_a_plain_run_imports_nothing_heavy(radar_text):
    done = spawn("run", "-", text=radar_text + "query P(Musuh | Alarm)", PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert "ppl.inference" in imported
    assert not imported & {"numpy", "rich", "jinja2", "grader", "ppl.explain"}


@posix
def test_watch_follows_imports_and_data_and_outlives_errors(tmp_path):
    (tmp_path / "m.ppl").write_text('import "part.ppl"\nquery P(A)')
    part, rows = tmp_path / "part.ppl", tmp_path / "rows.csv"
    part.write_text("P(A) = 0.25")
    command = [*PPL, "run", str(tmp_path / "m.ppl"), "--watch", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        watchdog = threading.Timer(60, process.kill)
        watchdog.start()

        def next_run():
            output = json.loads(process.stdout.readline())
            assert b"waiting" in process.stderr.readline()
            return [result["value"] for result in output["results"]]

        try:
            assert next_run() == [0.25]
            part.write_text('data d "rows.csv"\nvar A\nlearn A from d')
            assert next_run() == []
            rows.write_text("id,A\n1,T\n2,F\n")
            assert next_run() == [0.5]
            rows.write_text("id,A\n1,T\n2,F\n3,T\n4,T\n")
            assert next_run() == [0.75]
        finally:
            watchdog.cancel()
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0
