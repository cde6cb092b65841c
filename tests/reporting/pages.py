"""Reads reports in tests."""

from bs4 import BeautifulSoup


def page(result):
    return BeautifulSoup(result.to_html(), "html.parser")


def text(element):
    return " ".join(element.text.split())


def rows(table):
    return [[text(cell) for cell in row.select("th, td")] for row in table.select("tr")]
