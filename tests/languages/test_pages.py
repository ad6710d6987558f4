"""Every page of the URL map, in Chinese."""

import re
from html import unescape

# What is English on purpose: the badge, code, and whatever an agent wrote.
FIXED = re.compile(r'<div id="badge".*?</div>|<(code|q|textarea|script)\b.*?</\1>', re.DOTALL)
SPOKEN = re.compile(r'(?:title|alt|placeholder|aria-label|data-(?:label|busy|message|on|off|copy|copied))="([^"]*)"')
# A capitalised word, or several words in a row. One word in lower or upper case is a code.
ENGLISH = re.compile(r"\b(?:[A-Z][a-z]+\b|[a-z]{2,}(?= [a-z]{2,}\b))(?: [A-Za-z]+\b)*", re.ASCII)
NAMES = {"Chromium", "Cookie", "English", "Lines", "Python", "Session Desk", "Standard Webhooks", "Web", "Webhook"}
CODES = {"proof detail", "sessiondesk doctor"}
TYPED_BY_THE_TOUR = {"Buyer", "Reorder printer paper", "Travel desk"}


def english_in(html):
    html = FIXED.sub("", html)
    text = unescape("\n".join([*SPOKEN.findall(html), re.sub(r"<[^>]*>", "\n", html)]))
    return set(ENGLISH.findall(text)) - NAMES - CODES - TYPED_BY_THE_TOUR


def test_no_page_is_left_in_english(tour):
    found = {}
    for page in tour(**{"Accept-Language": "zh-CN"}):
        assert '<html lang="zh-hans">' in page.html, page.name
        found |= dict.fromkeys(english_in(page.html), page.name)
    assert not found, "\n".join(f"{words} ({name})" for words, name in found.items())
