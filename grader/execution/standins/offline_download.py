"""Stands in for `wget` and `curl`: delivers the offered data file that has the URL's name."""

import argparse
import os
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit


def main(program: str, arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument(*(("-O", "--output-document") if program == "wget" else ("-o", "--output")), dest="target")
    options, rest = parser.parse_known_args(arguments)
    for url in (word for word in rest if "://" in word):
        name = Path(unquote(urlsplit(url).path)).name
        source = Path(os.environ["GRADER_CONTENT"], name)
        if not source.is_file():
            sys.exit(f"{program}: there is no network during grading, and no data file is named {name}")
        content = source.read_bytes()
        target = options.target or (name if program == "wget" or "-O" in rest else "-")
        if target == "-":
            sys.stdout.buffer.write(content)
        else:
            Path(target).write_bytes(content)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
