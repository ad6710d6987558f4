"""Walks an application of your own in Chromium, and prints the names in its requests as unlabelled JSON lines.

    python -m benchmarks.corpus.capture benchmarks/corpus/tours/allauth.txt http://127.0.0.1:8000 [zh-CN]

Each line of a tour is `PATH`, which presses every button on that page and stops each write before it is sent, or
`PATH | BUTTON | name=value ...`, which really sends one form. A path of `.` stays on the page.
"""

import json
import re
import shutil
import sys
from pathlib import Path
from typing import Any

from playwright.sync_api import Error, Page, Route, sync_playwright

from sessiondesk.addresses import Address
from sessiondesk.facts import READ_METHODS, request_facts

BUTTONS = "form :is(button:not([type]), [type=submit]), [type=submit][form], a[data-method], .link-action"
TOKEN = re.compile(r"[0-9a-f]{10,}")
UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# A script's form notices a value only if the element's own setter takes it and an event follows.
SET = """(inputs, value) => inputs.forEach((input) => {
    Object.getOwnPropertyDescriptor(input.constructor.prototype, "value").set.call(input, value);
    for (const type of ["input", "change"]) input.dispatchEvent(new Event(type, {bubbles: true}));
})"""
FILL = """(button) => {
    const inputs = [...(button.form?.elements ?? [])].filter((input) => input.name);
    for (const input of inputs.filter((input) => !input.value && input.matches("input:not([type=file]), textarea")))
        if (input.type !== "hidden") input.value = input.type === "email" ? "someone@example.com" : "1";
    if (button.form) button.form.noValidate = true;
    return {
        label: (button.tagName === "INPUT" ? button.value : button.textContent).trim().replace(/\\s+/g, " "),
        autocomplete: [...new Set(inputs.map((input) => input.autocomplete).filter((hint) => hint && hint !== "off"))],
    };
}"""


class Walker:
    def __init__(self, page: Page, origin: str) -> None:
        self.page, self.origin = page, origin
        self.pressed: dict[str, Any] = {}
        self.sending = False
        self.seen: set[str] = set()
        page.route("**/*", self.intercept)
        page.on("dialog", lambda dialog: dialog.accept())

    def follow(self, line: str) -> None:
        path, *form = (part.strip() for part in line.split("|"))
        self.pressed = {}
        self.sending = bool(form)  # A page may need a POST to draw its form.
        if path != ".":
            self.page.goto(self.origin + path, wait_until="networkidle")
        if form:
            self.send(*form)
        else:
            self.press_all()

    def send(self, selector: str, values: str = "") -> None:
        self.page.locator(selector).first.wait_for(state="attached")
        for name, _, value in (pair.partition("=") for pair in values.split()):
            self.page.locator(f':is(input, select, textarea):is([name="{name}"], [id="{name}"])').evaluate_all(
                SET, value
            )
        self.press(selector)
        self.page.wait_for_timeout(1500)
        self.page.wait_for_load_state()

    def press_all(self) -> None:
        url = self.page.url
        for index in range(self.page.locator(BUTTONS).count()):
            try:
                self.press(f"{BUTTONS} >> nth={index}")
            except Error:
                print(f"Button {index} of {url} went away.", file=sys.stderr)
            self.pressed = {}
            self.page.goto(url)  # Pages disable their buttons after one submit.

    def press(self, selector: str) -> None:
        button = self.page.locator(selector).first
        self.pressed = button.evaluate(FILL, timeout=3000)
        button.evaluate("(button) => { button.disabled = false; button.click(); }")
        self.page.wait_for_timeout(250)

    def intercept(self, route: Route) -> None:
        request = route.request
        if Address.parse(request.url).origin != self.origin:
            return route.abort()
        writes = request.method not in READ_METHODS
        if writes or request.is_navigation_request():
            self.note(request_facts(request.method, request.url, request.headers, request.post_data_buffer))
        stopped = not self.sending and (writes or (self.pressed and request.is_navigation_request()))
        return route.fulfill(status=204) if stopped else route.continue_()

    def note(self, facts: dict[str, Any]) -> None:
        facts["url"] = TOKEN.sub("x", UUID.sub("1", facts["url"].removeprefix(self.origin)))
        line = json.dumps({key: value for key, value in (facts | self.pressed).items() if value}, ensure_ascii=False)
        if line not in self.seen:
            self.seen.add(line)
            print(line, flush=True)


def main(tour: str, origin: str, locale: str = "en-US") -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        walker = Walker(browser.new_page(locale=locale), origin)
        for line in Path(tour).read_text(encoding="utf-8").splitlines():
            if line and not line.startswith("#"):
                walker.follow(line)


if __name__ == "__main__":
    main(*sys.argv[1:])
