"""What a model is told to do next, for each state of an action and each refusal."""

from typing import Any

from sessiondesk import Action
from sessiondesk.errors import DeskError, Refusal
from sessiondesk.mcp.held import Reply

INSTRUCTIONS = """\
Session Desk lets a person see, approve and end what you do on web sites in their name.
1. start_task, then open_session for each site.
2. Before anything that leaves a mark (signing in, ordering, sending, deleting, exporting), call request_action.
3. Act only on a reply with "go": true. Until then call wait_for_action. Act once, then call report_result.
4. Close your browser, then end_session and finish_task, also when the work failed.
Every reply's "next" says what to do. Never ask the person for a password: use request_sign_in."""

GO = "Go ahead now, exactly once and exactly as described. Then call report_result."
LOOK_IT_UP = "Never send it again. Look on the site for its effect, then call report_result with what you found."
ASK_ANEW = "Do not act. If it is still wanted, call request_action again."
ASK_AGAIN = "To take this up, call request_action with the same details; otherwise call withdraw_action."
WAIT = "Do not act yet. Call wait_for_action."
TELL = "Stop, and tell the person."
LOOK = "Do not act. Call whoami with the lease_id, and check on the site which organisation is active."

BY_STATE = {
    "allowed": "This is a read. Go ahead; there is nothing to report.",
    "awaiting_approval": "Do not act yet. Give the person approval_url, then call wait_for_action.",
    "approved": "Approved, but another write to the same object goes first. " + WAIT,
    "running": "The go-ahead was given before. If you did not act on it, report failed. If you did: " + LOOK_IT_UP,
    "unknown": LOOK_IT_UP,
    "needs_checking": LOOK_IT_UP,
    "succeeded": "This is done. Do not repeat it.",
    "failed": "This did not happen. To try again, call request_action.",
}

BY_CODE = {
    "denied": "Do not try another way. Give the person handover_url, where they can do it themselves. "
    "wait_for_action tells you when they have.",
    "rejected": "Do not act, and do not ask for the same thing again. Follow the person's note, if there is one.",
    "expired": ASK_ANEW,
    "cancelled": ASK_ANEW,
    "not_approved": ASK_ANEW,
    "details_changed": ASK_ANEW,
    "object_busy": WAIT,
    "object_changed": "Reload the object on the site. If the action still fits, call wait_for_action again; "
    "if not, call request_action with the new details.",
    "already_started": LOOK_IT_UP,
    "stale_context": LOOK + " If it is the right one, ask again.",
    "wrong_tenant": LOOK + " Switch on the site to the one that you mean, and call switch_site_tenant.",
    "session_ended": "Stop using that browser and close it. Call end_session, and tell the person.",
    "site_barred": "Do not open this site again. " + TELL,
    "agent_paused": "Wait until the person lets you go on, and tell them so.",
    "outside_purpose": "Do not act. If the person's instruction calls for it, open a session with this kind in may.",
    "outside_site": "Do not act. Another site needs a session of its own: call open_session.",
    "join_pending": "Call wait_for_action with the action_id that open_session gave.",
    "session_shared": "Leave the login as it is, and call finish_task, which only lets go of it.",
    "task_finished": "Call start_task for any new work.",
    "too_many_approvals": "Ask for nothing more until the person has answered. Call wait_for_action.",
    "not_found": "Use an id from an earlier reply. After a restart, call resume_task first.",
    "not_started": "There is nothing to report. Call wait_for_action, or withdraw_action.",
    "already_answered": "The first answer stands. Tell the person if it was wrong.",
    "invalid": "Correct the argument and call again.",
    "too_large": "Shorten it and call again.",
    "rate_limited": "Wait a minute, then call again.",
    "not_hosted": "Call open_session with hosted set to true, and ask again with its lease_id.",
    "no_host": "Try again later, or tell the person that no hosted browser is free.",
    "unreachable": "Write nothing to the site while the desk does not answer. Repeat this call later.",
}

SHOWN = ("kind", "tier", "state", "reason", "url", "object", "amount", "note", "deadline", "approval_url")


def describe(action: Action[Any]) -> Reply:
    facts = {name: action.reply[name] for name in (*SHOWN, "handover_url", "manual_flow") if action.reply.get(name)}
    return {"action_id": action.id, **facts, "go": False, "next": BY_STATE.get(action.state, ASK_ANEW)}


def refusal(error: DeskError) -> Reply:
    problem = error.problem if isinstance(error, Refusal) else {}
    extras = {name: problem[name] for name in ("field", "meant", "current") if problem.get(name)}
    action = describe(error.action) if error.action else {}
    return {"code": error.code, "detail": str(error), **extras, **action, "next": BY_CODE.get(error.code, TELL)}
