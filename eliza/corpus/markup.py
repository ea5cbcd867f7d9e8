"""HTML, as help desks keep their messages in, to text."""

import re

_BLOCKS = ["p", "div", "br", "li", "tr", "td", "th", "pre", "hr", "h1", "h2", "h3", "h4", "h5", "h6"]


def text_of_html(html: str) -> str:
    """What a browser would show, less the earlier mail that it quotes. An <address@in.brackets> is no tag."""
    if not re.search(r"<[a-zA-Z]+\d?[\s/>]|&#?\w+;", html):
        return html
    from bs4 import BeautifulSoup

    page = BeautifulSoup("<p>" + re.sub(r"<(?=[^\s<>]*[@:.][^\s<>]*[@./][^\s<>]*>)", "&lt;", html), "html.parser")
    for unsaid in page(["head", "style", "script", "blockquote"]):
        unsaid.extract()
    for block in page(_BLOCKS):
        block.insert_before(" ")
        block.insert_after(" ")
    return " ".join(page.get_text().split())
