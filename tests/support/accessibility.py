"""What keeps somebody from using the page in a browser: axe-core's findings, the keyboard's, and sideways scroll."""

from pathlib import Path

import pytest

AXE = Path(__file__).parents[2] / ".tools/axe/node_modules/axe-core/axe.min.js"
EVERY_RULE = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
# The rules whose answer can change with the width or the colour scheme.
ABOUT_LOOKS = ["color-contrast", "link-in-text-block", "scrollable-region-focusable", "target-size"]
WIDE, NARROW = {"width": 1280, "height": 800}, {"width": 360, "height": 740}

RUN_AXE = """async ([runOnly, exclude]) => {
  const { violations } = await axe.run({ exclude }, { runOnly, resultTypes: ["violations"], preload: false });
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`));
}"""
SIDEWAYS = "document.documentElement.scrollWidth > document.documentElement.clientWidth"


def equip(context):
    """Give each page of a browser context the scripts that `barriers` needs."""
    if not AXE.exists():
        pytest.skip("needs axe-core: run .ci/install-axe (it takes npm)")
    context.add_init_script(path=AXE)
    context.add_init_script(path=Path(__file__).with_name("keyboard.js"))
    return context


def barriers(page, size, scheme, *, rules=EVERY_RULE, without=None):
    page.set_viewport_size(size)
    page.emulate_media(color_scheme=scheme)
    found = page.evaluate(RUN_AXE, [rules, [without] if without else []]) + ["it scrolls sideways"] * page.evaluate(
        SIDEWAYS
    )
    return [f"{size['width']} px, {scheme}: {each}" for each in found]


def keyboard_barriers(page, within="main"):
    """Press Tab through a part of the page. Each control must get the focus, show it, and not be covered."""
    while stops := page.evaluate("within => keyboard.stopsLeft(within)", within):
        for _ in range(stops):
            page.keyboard.press("Tab")
    return page.evaluate("keyboard.faults()")
