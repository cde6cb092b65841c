#!/bin/sh
# Installs this checkout into .venv. The argument is what to install: . or '.[dev]'.
set -eu
cd "$(dirname "$0")/.."

fail() {
  echo "$1 The grader needs Python 3.11 to 3.14. To name one: make demo PYTHON=/path/to/python3.13" >&2
  exit 1
}

is_between() {
  "$1" -c "import sys; sys.exit(not (3, $2) <= sys.version_info[:2] <= (3, $3))" 2>/dev/null
}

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
  "$uv" venv --quiet --no-project "$@" .venv
}

choose_python() {
  if [ -n "${PYTHON:-}" ]; then
    make_venv --python "$(command -v "$PYTHON")"
  elif ! make_venv --python 3.13 2>/dev/null; then
    echo "Colab's Python, 3.13, is not installed and could not be downloaded. Looking for another."
    # Up to 3.13, the libraries can be Colab's versions.
    make_venv --no-python-downloads --python '>=3.11,<3.14' 2>/dev/null ||
      make_venv --no-python-downloads --python 3.14 2>/dev/null ||
      fail "None was found."
  fi
}

is_usable() {
  is_between .venv/bin/python 11 14 || return 1
  if [ -n "${PYTHON:-}" ]; then
    [ "$("$PYTHON" -VV)" = "$(.venv/bin/python -VV)" ]
  else
    # An attempt with 3.14 that did not finish should not stand in the way of Colab's Python.
    is_between .venv/bin/python 11 13 || [ -f .venv/bin/grader ]
  fi
}

if [ -n "${PYTHON:-}" ] && ! is_between "$PYTHON" 11 14; then
  fail "$PYTHON is not installed, or is another version."
fi
find_uv
if ! is_usable; then
  case $uv in "$PWD"/.venv/*) # That one is about to go.
    mkdir -p .tools/uv/bin && cp "$uv" .tools/uv/bin/uv && uv=.tools/uv/bin/uv ;;
  esac
  rm -rf .venv
  choose_python
  echo "Installing into .venv, with $(.venv/bin/python --version)."
fi
"$uv" pip install --quiet --python .venv --constraint constraints.txt --editable "$1"
