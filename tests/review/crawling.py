"""Requests to a server that a test has started."""

from urllib.parse import urljoin

import requests
from bs4 import BeautifulSoup


def send(method, url, **options):
    with requests.Session() as session:
        session.trust_env, session.headers["Connection"] = False, "close"
        return session.request(method, url, allow_redirects=False, timeout=60, **options)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def crawled(server):
    """Every address that the pages lead to, with its answer."""
    before, answers, waiting = contents(server.folder), {}, [server.url]
    while waiting:
        url = waiting.pop()
        answer = answers[url] = send("GET", url)
        page = BeautifulSoup(answer.text if "text/html" in answer.headers["Content-Type"] else "", "html.parser")
        for element in page.select("[href], [src]"):
            target = urljoin(url, element.get("href") or element.get("src") or "").partition("#")[0]
            if target.startswith(server.url) and target not in (*answers, *waiting) and "sort=" not in target:
                waiting.append(target)
    assert contents(server.folder) == before, "a GET changed the folder"
    return answers
