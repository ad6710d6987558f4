"""The desk's pages, as a signed-in person uses them: in this process, or in a real browser."""

import re
from html import unescape
from urllib.parse import urlencode

from django.test import Client

from tests.support.desk import PASSWORD


class Tab:
    """One browser tab. It keeps the context of the last page that it loaded, as that page's forms do."""

    def __init__(self, person=None, *, client=None):
        self.client, self.context = client or Client(), ""
        if person:
            self.client.force_login(person.user)
            self.get("/tenants/")
            if not self.context.startswith(f"{person.tenant.slug}."):
                self.switch(person.tenant.slug)

    def another(self):
        """A second tab of the same browser."""
        tab = Tab(client=self.client)
        tab.get("/tenants/")
        return tab

    def get(self, path, **query):
        return self._read(self.client.get(f"{path}?{urlencode(query, doseq=True)}" if query else path))

    def post(self, path, /, **fields):
        """Submit a form, and follow the redirects."""
        return self._read(self.client.post(path, {"context": self.context, **fields}, follow=True))

    def poll(self, path, version="-"):
        headers = {"HX-Request": "true", "HX-Current-URL": f"http://testserver{path}"}
        return self.client.get(path, headers=headers | {"Desk-Context": self.context, "Desk-Poll": version})

    def export(self, path, **query):
        return self.get(path, context=self.context, **query)

    def switch(self, slug):
        return self.post("/tenants/", tenant=slug)

    def _read(self, reply):
        """Replies get `.html`, and `.words`: the text that a person would read in the main part of the page."""
        reply.html = reply.getvalue().decode()
        main = reply.html.partition("</main>")[0].split('tabindex="-1">', 1)[-1]
        reply.words = " ".join(unescape(re.sub(r"<[^>]*>", " ", main)).split())
        if found := re.search(r'<body[^>]* data-context="([^"]+)"', reply.html):
            self.context = found[1]
        return reply


def sign_in(page, url, email="owner@example.com"):
    """Sign a Playwright page in to a running desk."""
    page.goto(f"{url}/accounts/login/")
    page.get_by_label("Email").fill(email)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("status").wait_for()
    return page
