#!/bin/sh
# Installs this checkout into .venv. The argument is what to install: . or '.[dev]'.
set -eu
cd "$(dirname "$0")/.."

find_uv() {
  uv=$(command -v uv || echo .tools/uv/bin/uv)
  if ! "$uv" --version >/dev/null 2>&1; then
    if ! "${PYTHON:-python3}" -m venv --clear .tools/uv; then
      echo "This needs uv, or a Python with its venv module. On Debian and Ubuntu: apt install python3-venv" >&2
      exit 1
    fi
    uv=.tools/uv/bin/uv
    .tools/uv/bin/pip install --quiet --constraint constraints.txt uv
  fi
}

make_venv() {
  rm -rf .venv
  "$uv" venv --quiet --no-project "$@" .venv
}

choose_python() {
  if [ -n "${PYTHON:-}" ]; then
    # The shell's own answer, since a name such as python3 would let uv pick any.
    make_venv --python "$(command -v "$PYTHON" || echo "$PYTHON")"
  elif ! make_venv --python 3.13 2>/dev/null; then
    echo "Colab's Python, 3.13, is not installed and could not be downloaded. Using another."
    # Up to 3.13, the libraries can be Colab's versions.
    make_venv --no-python-downloads --python '>=3.11,<3.14' 2>/dev/null || make_venv --no-python-downloads --python 3.14
  fi
}

# The mark is written last, so whatever an attempt left behind is replaced. It holds the Python that was asked for.
is_usable() {
  [ -f .venv/installed ] && .venv/bin/python -c '' 2>/dev/null &&
    { [ -z "${PYTHON:-}" ] || [ "$PYTHON" = "$(cat .venv/installed)" ]; }
}

find_uv
if ! is_usable; then
  case $uv in "$PWD"/.venv/*) # That one is about to go.
    mkdir -p .tools/uv/bin && cp "$uv" .tools/uv/bin/uv && uv=.tools/uv/bin/uv ;;
  esac
  choose_python
  if ! .venv/bin/python -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))'; then
    echo "The grader needs Python 3.11 to 3.14, not $(.venv/bin/python --version)." >&2
    exit 1
  fi
  echo "Installing into .venv, with $(.venv/bin/python --version)."
fi
"$uv" pip install --quiet --python .venv --constraint constraints.txt --editable "$1"
[ -f .venv/installed ] || echo "${PYTHON:-}" >.venv/installed
