"""Runs in browser-use's own environment. Each line of input is one of the actions that its model would choose."""

import asyncio
import json
import sys

from browser_use import Browser, Tools


async def main(cdp_url):
    browser, tools = Browser(cdp_url=cdp_url), Tools()
    await browser.start()

    async def read():
        return (await browser.get_browser_state_summary(include_screenshot=False)).dom_state

    async def index_of(element_id):
        elements = (await read()).selector_map
        return next(index for index, node in elements.items() if node.attributes.get("id") == element_id)

    async def do(order):
        match order:
            case ["open", url]:
                await tools.navigate(url=url, browser_session=browser)
            case ["type", field, text]:
                await tools.input(index=await index_of(field), text=text, browser_session=browser)
            case ["click", button]:
                await tools.click(index=await index_of(button), browser_session=browser)
            case ["read"]:
                return (await read()).llm_representation()
        return None

    while line := await asyncio.to_thread(sys.stdin.readline):
        print(json.dumps(await do(json.loads(line))), flush=True)


asyncio.run(main(sys.argv[1]))
