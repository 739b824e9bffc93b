#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image.
set -euo pipefail
root=${PONDER_AUTOGRADER:-/autograder}
prefix=${PONDER_PREFIX:-/opt/ponder}

mkdir -p "$root/results"
chmod 700 "$root/source" "$root/results"
umask 022  # a student's process is another user's, and runs this Python too

apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends --no-upgrade \
    ca-certificates libseccomp2 python3-pip

# Ubuntu 22.04 has Python 3.10 and a release candidate of 3.11, so uv fetches one.
python3 -m pip install --no-cache-dir --upgrade --target "$prefix/uv" uv==0.14.0
export UV_PYTHON_INSTALL_DIR=$prefix/python UV_PYTHON_PREFERENCE=${UV_PYTHON_PREFERENCE:-only-managed} UV_NO_CACHE=1
"$prefix/uv/bin/uv" venv --clear --python "$(cat "$root/source/python-version")" "$prefix/venv"
"$prefix/uv/bin/uv" pip install --python "$prefix/venv/bin/python" --compile-bytecode \
    --constraint "$root/source/constraints.txt" "$root"/source/ponder-*.whl
chmod -R a+rX "$prefix"

PONDER_CACHE=${PONDER_CACHE:-$prefix/cache} "$prefix/venv/bin/python" -P -m ponder.grading.gradescope_run warm "$root"
