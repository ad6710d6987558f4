"""A person in a real browser of their own, who sees a hosted browser only as a picture."""

from contextlib import contextmanager

from playwright.sync_api import expect

from tests.support.tools import eventually
from tests.support.web import sign_in

PHONE = {"viewport": {"width": 390, "height": 780}, "is_mobile": True, "has_touch": True, "device_scale_factor": 2}
# The middle of what the picture shows in a colour, as fractions of its size.
FIND = """(screen, wanted) => {
  const { width, height } = screen, { data } = screen.getContext("2d").getImageData(0, 0, width, height);
  let x = 0, y = 0, count = 0;
  for (let at = 0; at < data.length; at += 4) {
    if (!wanted.every((value, channel) => Math.abs(data[at + channel] - value) < 12)) continue;
    x += (at / 4) % width, y += Math.floor(at / 4 / width), count++;
  }
  return count > 200 ? [x / count / width, y / count / height] : null;
}"""
COLOURS = {"red": [255, 0, 0], "lime": [0, 255, 0], "blue": [0, 0, 255], "cyan": [0, 255, 255]}


class Driver:
    def __init__(self, page, url, *, touch):
        self.page, self.url, self.touch, self.screen, self.complaints = page, url, touch, page.locator("#screen"), []
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("console", lambda line: "Content Security" in line.text and self.complaints.append(line.text))

    def watch(self, session):
        self.page.goto(f"{self.url}/sessions/{session}/")
        self.page.get_by_role("link", name="Watch or take over").click()
        return self

    def take_control(self, path):
        self.page.get_by_role("button", name="Take control").click()
        expect(self.page.get_by_role("heading", name="You have control")).to_be_visible()
        return self.at(path)

    def hand_back(self):
        self.page.get_by_role("button", name="Hand back").click()
        expect(self.page.get_by_text("Handed back.")).to_be_visible()

    def at(self, path):
        expect(self.page.locator("#path")).to_have_text(path)
        return self

    def sees(self, colour, canvas=None):
        return eventually(lambda: (canvas or self.screen).evaluate(FIND, COLOURS[colour]), limit=30)

    def scroll_to(self, colour):
        self.screen.hover()
        eventually(lambda: self.screen.evaluate(FIND, COLOURS[colour]) or self.page.mouse.wheel(0, 2000), limit=30)
        return self

    def click(self, colour):
        (x, y), box = self.sees(colour), self.screen.bounding_box()
        position = {"x": x * box["width"], "y": y * box["height"]}
        self.screen.tap(position=position) if self.touch else self.screen.click(position=position)

    def type(self, text):
        if self.touch:
            self.page.get_by_label("Type or paste").tap()
        self.page.keyboard.type(text)

    def paste(self, text):
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        self.page.keyboard.press("Control+v")

    def press(self, key):
        self.page.keyboard.press(key)

    def open(self, url):
        self.page.locator("details").evaluate("details => details.open = true")
        self.page.get_by_label("Address").fill(url)
        self.page.get_by_role("button", name="Open", exact=True).click()


@contextmanager
def driver_in(browser, url, **device):
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"], **device) as context:
        driver = Driver(sign_in(context.new_page(), url), url, touch=device.get("has_touch", False))
        yield driver
        assert driver.complaints == []


def paint_fields(shop):
    """Colours the shop's sign-in fields, so that a test can find them in a picture as a person would."""
    style = "<style>#email { background: red } #password { background: lime } #code { background: blue }</style>"

    def painted(request):
        response = shop.answer_as_usual(request)
        response.body = response.body.replace("</head>", f"{style}</head>")
        return response

    shop.overrides |= {"GET /login": painted, "GET /login/code": painted}
    return shop
