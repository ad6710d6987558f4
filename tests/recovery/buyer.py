"""An agent that orders once from the demo shop, and kills itself on the way if told where."""

import os
import signal
import sys
from pathlib import Path

import httpx

from sessiondesk import Desk

REFERENCE = "PO-17"


def main(shop_url, folder, die_at=""):
    note = Path(folder, "task-id")
    browser = httpx.Client(base_url=shop_url, headers={"Cookie": os.environ["SHOP_COOKIES"]}, timeout=60)

    def reach(point):
        if point == die_at:
            os.kill(os.getpid(), signal.SIGKILL)

    def look_up(action):
        reply = browser.get("/api/orders", params={"reference": REFERENCE})
        return bool(reply.json()["orders"]) if reply.is_success else None

    desk = Desk()
    with desk.resume(note.read_text(), look_up=look_up) if note.exists() else desk.task("Reorder paper") as task:
        note.write_text(task.id)
        if task.unresolved:
            task.unresolved[0].wait_for_result()
        if not task.last_checkpoint:
            task.lease(shop_url, identity="work", site_tenant="a-company", may=["place_order"])
            task.checkpoint(reference=REFERENCE)
        if task.done:
            return

        order = task.leases[0].action("place_order", url=f"{shop_url}/checkout", object=REFERENCE, amount="EUR 42.00")
        order.ask()
        order.wait()
        reach("after approval")
        with order:
            reach("before sending")
            form = dict(httpx.QueryParams(os.environ["SHOP_FORM"])) | {"reference": task.last_checkpoint.reference}
            assert browser.post("/checkout", data=form).is_redirect
            reach("after the reply")
        reach("after reporting")


if __name__ == "__main__":
    main(*sys.argv[1:])
