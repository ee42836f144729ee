"""Summaries from the English Wikipedia."""

from typing import Any

from nlsh import tool
from nlsh.messages import t
from nlsh.plugins.web import fetch

API_URL = "https://en.wikipedia.org/w/api.php"


@tool(read_only=True)
def wikipedia(query: str) -> str:
    """Look a subject up on Wikipedia.

    Args:
        query: What to look for, in English.
    """
    titles = [hit["title"] for hit in _query(list="search", srsearch=query, srlimit=5)["search"]]
    if not titles:
        return t("Wikipedia has nothing on “{query}”.", query=query)
    pages = _query(
        titles=titles[0],
        prop="extracts|pageprops|info",
        exintro="",
        explaintext="",
        redirects="",
        inprop="url",
        ppprop="disambiguation",
    )["pages"]
    page = next(iter(pages.values()))
    # Both flags are empty strings, so only their presence counts.
    if "missing" in page or "disambiguation" in page.get("pageprops", {}):
        others = ", ".join(titles[1:]) or titles[0]
        return t("“{name}” could mean {names}.", name=query, names=others)
    return f"{titles[0]}: {page['extract'].strip()}\n{page['fullurl']}"


def _query(**fields: object) -> Any:
    page = fetch(API_URL, params={"action": "query", "format": "json"} | fields)
    reply = page.json()
    if "query" not in reply:
        raise page.failure(reply.get("error", {}).get("info"))
    return reply["query"]
