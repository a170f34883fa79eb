#!/usr/bin/env bash
# Gradescope runs this once, when it builds the image.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)

# A virtual environment, because Gradescope's own harness needs the system's Python as it is.
if ! python3 -m venv --clear "$here/venv"; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y python3 python3-venv
  python3 -m venv --clear "$here/venv"
fi
"$here/venv/bin/python" -m pip install --disable-pip-version-check -r "$here/requirements.txt"
cp -r "$here"/program/* "$("$here/venv/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')"

# An assignment that does not load should fail the build, not the first student.
"$here/venv/bin/python" -I -m grader.platforms.gradescope.autograder "$here"
