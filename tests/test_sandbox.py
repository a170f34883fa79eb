import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from ppl import files, i18n
from ppl.diagnostics import FileError, LimitError
from ppl.limits import MIB
from ppl.sandbox import Sandbox


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox(seconds=30, memory=200 * MIB) as sandbox:
        yield sandbox


def code_of(sandbox, function, *args):
    with pytest.raises(LimitError) as caught:
        sandbox.run(function, *args)
    return caught.value.diagnostics[0].code


def test_one_other_process_serves_every_call(sandbox):
    assert sandbox.run(int, "ff", base=16) == 255
    assert sandbox.run(os.getpid) == sandbox.run(os.getpid) != os.getpid()


def test_an_error_arrives_with_its_diagnostics_and_the_worker_stays(sandbox, tmp_path):
    worker = sandbox.run(os.getpid)
    with pytest.raises(FileError, match="no-file"):
        sandbox.run(files.read_bytes, Path(tmp_path, "absent"))
    assert sandbox.run(os.getpid) == worker


def test_an_error_that_cannot_be_pickled_keeps_its_text(sandbox):
    with pytest.raises(RuntimeError, match="Odd: why"):
        sandbox.run(exec, "class Odd(Exception): pass\nraise Odd('why')", {})


def test_the_callers_language_is_kept(sandbox):
    with i18n.language("id"):
        assert sandbox.run(i18n.current_language) == "id"
    assert sandbox.run(i18n.current_language) == "en"


def test_printing_and_large_messages_do_not_disturb_replies(sandbox):
    assert sandbox.run(os.write, 1, b"noise") == 5
    assert sandbox.run(bytes.upper, b"a" * 3_000_000) == b"A" * 3_000_000


def test_threads_get_their_own_replies(sandbox):
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda n: sandbox.run(abs, -n), range(50))) == list(range(50))


@pytest.mark.parametrize(
    ("script", "code"),
    [
        ("import time; held = b'x' * 250_000_000; time.sleep(60)", "memory-limit"),
        ("raise MemoryError", "memory-limit"),
        ("import os; os._exit(3)", "crashed"),
    ],
)
def test_a_failure_is_named_and_the_next_call_works(sandbox, script, code):
    assert code_of(sandbox, exec, script, {}) == code
    assert sandbox.run(abs, -1) == 1


def test_memory_left_by_one_call_is_not_charged_to_the_next(sandbox):
    script = "import sys, time; sys.held = [getattr(sys, 'held', 0), b'x' * 120_000_000]; time.sleep(0.05)"
    worker = sandbox.run(os.getpid)
    sandbox.run(exec, script, {})
    sandbox.run(exec, script, {})
    assert not psutil.pid_exists(worker)


def test_work_that_never_yields_is_stopped():
    with Sandbox(seconds=0.5, memory=200 * MIB) as sandbox:
        worker = sandbox.run(os.getpid)
        assert code_of(sandbox, sum, range(10**15)) == "time-limit"
        assert not psutil.pid_exists(worker)


@pytest.mark.parametrize("work", ["time.sleep, 60", "sum, range(10**15)"])
def test_a_script_needs_no_main_guard_and_its_worker_ends_with_it(tmp_path, work):
    script = tmp_path / "script" / "script.py"
    script.parent.mkdir()
    script.write_text(
        "import os, threading, time\n"
        "from ppl.sandbox import Sandbox\n"
        "sandbox = Sandbox(0.5, 2**30)\n"
        "print(sandbox.run(os.getpid), flush=True)\n"
        "threading.Timer(0.1, os._exit, [0]).start()\n"
        f"sandbox.run({work})\n"
    )
    (tmp_path / "pickle.py").write_text("raise SystemExit('a file in the current folder was imported')")
    worker = int(subprocess.check_output([sys.executable, script], cwd=tmp_path))

    def running():
        try:
            return psutil.Process(worker).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 20
    while running() and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not running()
