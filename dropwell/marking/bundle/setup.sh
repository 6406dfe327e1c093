#!/bin/sh
# Gradescope runs this once, as root. Any Python from 3.10 on will do, so the system's stays.
set -eu
if ! command -v gcc >/dev/null || ! command -v python3 >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq gcc libc6-dev python3
fi
