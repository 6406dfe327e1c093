#!/bin/sh
# Gradescope runs this once, as root. Its own python3 must stay, so the grader gets a venv.
set -eu
cd "$(dirname "$0")"

install() {
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@"
}

command -v gcc >/dev/null || install gcc libc6-dev
command -v python3 >/dev/null || install python3
python=python3
if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    python=python3.11 # Ubuntu 22.04 has it beside its own 3.10
fi
"$python" -c 'import ensurepip' 2>/dev/null || install "$python-venv"
"$python" -m venv --clear venv
venv/bin/python -m pip install --quiet --disable-pip-version-check -r requirements.txt

# Ubuntu 22.04's own gcc, 11, cannot see a variable with no value, and so would give other marks.
choose_compiler() {
    venv/bin/python -B -m dropwell.marking.gradescope.choosing >compiler
}
choose_compiler 2>/dev/null || { install gcc-12 || true; choose_compiler; }
