"""One agent's journey, through the Python client and through the MCP server."""

from collections.abc import Callable
from typing import Any

from benchmarks.scale.api import LOGIN, READ, WRITE, Approve
from benchmarks.scale.meter import Step


def with_client(desk: Any, run: Callable[[Any], Any], step: Step, approve: Approve) -> None:
    """`run` awaits an async client's call, and passes a blocking client's result through."""
    with step("start task"):
        task = run(desk.task("Order").open())
    with step("open session"):
        lease = run(task.lease(**LOGIN))
    with step("whoami"):
        run(lease.whoami())
    with step("read"):
        run(lease.action(**READ).start())
    with step("ask"):
        run((action := lease.action(**WRITE)).ask())
    approve(action.id)
    with step("wait and start"):
        run(action.start())
    with step("result"):
        run(action.report("succeeded"))
    run((unwanted := lease.action(**WRITE)).ask())
    with step("withdraw"):
        run(unwanted.withdraw())
    with step("100 steps"):
        run(lease.record([READ | {"window": "1"}] * 100))
    with step("write note"):
        note = run(lease.notes.write("paper"))
    with step("search notes"):
        run(lease.notes.search("paper"))
    with step("delete note"):
        run(lease.notes.delete(note))
    with step("switch"):
        run(lease.switched_to("b"))
    with step("classify"):
        run(desk.classify("POST", WRITE["url"]))
    with step("list"):
        run(desk.sessions())
    with step("one session"):
        run(desk.session(lease.session.id))
    with step("checkpoint"):
        run(task.checkpoint(state={"step": 1}))
    with step("resume"):
        run(task.resume())
    with step("end session"):
        run(lease.end())
    with step("finish task"):
        run(task.finish())


def over_mcp(call_tool: Callable[..., Any], step: Step, approve: Approve) -> None:
    def tool(row: str, name: str, **arguments: Any) -> Any:
        with step(row):
            result = call_tool(name, arguments)
        assert not result.is_error, result
        return result.structured_content

    task = tool("start task", "start_task", title="Order")["task_id"]
    lease = tool("open session", "open_session", task_id=task, **LOGIN)["lease_id"]
    tool("whoami", "whoami", lease_id=lease)
    tool("read", "request_action", lease_id=lease, **READ)
    approve(action := tool("ask", "request_action", lease_id=lease, **WRITE)["action_id"])
    tool("wait and start", "wait_for_action", action_id=action)
    tool("result", "report_result", action_id=action, outcome="succeeded")
    unwanted = call_tool("request_action", {"lease_id": lease, **WRITE}).structured_content["action_id"]
    tool("withdraw", "withdraw_action", action_id=unwanted)
    note = tool("write note", "write_note", lease_id=lease, text="paper")["note_id"]
    tool("search notes", "search_notes", lease_id=lease, query="paper")
    tool("delete note", "delete_note", lease_id=lease, note_id=note)
    tool("switch", "switch_site_tenant", lease_id=lease, site_tenant="b")
    tool("list", "list_sessions")
    tool("checkpoint", "save_checkpoint", task_id=task, state={"step": 1})
    tool("resume", "resume_task", task_id=task)
    tool("end session", "end_session", lease_id=lease)
    tool("finish task", "finish_task", task_id=task, outcome="succeeded")
