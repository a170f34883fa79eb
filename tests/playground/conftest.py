import subprocess
import sys
from contextlib import contextmanager

import pytest


@pytest.fixture(scope="session")
def serve():
    """Runs the real command, and gives the address that it prints."""

    @contextmanager
    def serving(*arguments):
        command = [sys.executable, "-m", "ppl", "serve", "--no-browser", "--port", "0", *map(str, arguments)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                yield server.stdout.readline().strip()
            finally:
                server.terminate()

    return serving
