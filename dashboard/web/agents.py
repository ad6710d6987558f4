"""Agents and their keys."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dashboard.web.core.forms import confirm, form_for, refusals_on, render_form
from dashboard.web.core.pages import OVERSEERS, PageRequest, page
from dashboard.web.core.paging import paginate
from dashboard.web.core.signing_in import previous_page
from dashboard.web.snippets import snippets_for
from sessions_app.core.actors import Actor, Role
from sessions_app.core.scoping import one
from sessions_app.lifecycle.access import decline_service_agent, revoke_agent
from sessions_app.sessions.models import Session
from sessions_app.tenants.agents import accept_service_agent, issue_key, service_agents, set_paused
from sessions_app.tenants.models import Agent

KINDS = {
    Agent.Kind.PERSONAL: _("An agent that acts for me"),
    Agent.Kind.SERVICE: _("A service agent, which acts for each member who accepts it"),
    Agent.Kind.MANAGEMENT: _("A script that lists and ends sessions with my rights (a management key)"),
}


class KeyForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=60, help_text=_("Shown beside its sessions, such as Buyer."))
    kind = forms.ChoiceField(label=_("Who will use the key?"), widget=forms.RadioSelect)

    def __init__(self, *args: object, actor: Actor) -> None:
        super().__init__(*args)  # type: ignore[arg-type]
        allowed = {Agent.Kind.PERSONAL: actor.role != Role.AUDITOR, Agent.Kind.SERVICE: actor.is_admin}
        kinds = [(kind, label) for kind, label in KINDS.items() if allowed.get(kind, True)]
        self.fields["kind"].choices, self.initial["kind"] = kinds, kinds[0][0]  # type: ignore[attr-defined]


@page()
def agents(request: PageRequest) -> HttpResponse:
    actor = request.actor
    accepted = Count("accepted_by", filter=Q(accepted_by=actor.user_id))
    offered = [] if actor.role == Role.AUDITOR else service_agents(actor).annotate(accepted=accepted).order_by("name")
    return render(request, "agents/list.html", _listed(request, everyone=False) | {"offered": offered})


@page(roles=OVERSEERS)
def tenant_agents(request: PageRequest) -> HttpResponse:
    return render(request, "agents/list.html", _listed(request, everyone=True))


def _listed(request: PageRequest, *, everyone: bool) -> dict[str, object]:
    found = Agent.visible_to(request.actor) if everyone else Agent.owned_by(request.actor)
    shown = paginate(request, found.filter(revoked_at=None).select_related("owner"))
    live = Session.owned_by(request.actor).filter(Session.live(timezone.now()))
    counts = {} if everyone else dict(live.values_list("agent_id").annotate(Count("id")))
    return {"page": shown, "agents": [(each, counts.get(each.pk, 0)) for each in shown], "everyone": everyone}


@page(recent=True)
def new_agent(request: PageRequest) -> HttpResponse:
    form = form_for(request, KeyForm, actor=request.actor)
    if form.is_valid():
        with refusals_on(form):
            agent, key = issue_key(actor=request.actor, **form.cleaned_data)
            snippets = snippets_for(key, management=agent.kind == Agent.Kind.MANAGEMENT)
            # Shown in this reply and not after a redirect, so that the key is stored nowhere on the way.
            return render(request, "agents/key.html", {"agent": agent, "key": key, "snippets": snippets})
    return render_form(request, form, title=gettext("New key"), button=gettext("Create key"), back=reverse("agents"))


@page()
def pause(request: PageRequest, agent_id: UUID, paused: bool) -> HttpResponse:
    Agent.find_to_change(request.actor, agent_id)
    if request.method != "POST":
        return redirect("agents")
    agent = set_paused(actor=request.actor, agent_id=agent_id, paused=paused)
    stopped = gettext("%s is paused. Its sessions stay open, but it can do nothing until you resume it.")
    messages.success(request, (stopped if paused else gettext("%s can work again.")) % agent.name)
    return redirect(previous_page(request))


@page()
def revoke(request: PageRequest, agent_id: UUID) -> HttpResponse:
    agent = Agent.find_to_change(request.actor, agent_id)
    back = reverse("agents" if agent.owner_id == request.actor.user_id else "tenant_agents")
    if request.method == "POST":
        revoke_agent(actor=request.actor, agent_id=agent_id)
        messages.success(request, gettext("The key of %s is revoked.") % agent.name)
        return redirect(back)
    effects = [gettext("The key stops working at once, for good."), gettext("Its tasks stop and its sessions end.")]
    title = gettext("Revoke the key of %s?") % agent.name
    return confirm(request, title=title, effects=effects, button=gettext("Revoke key"), back=back)


@page()
def accept(request: PageRequest, agent_id: UUID) -> HttpResponse:
    agent = one(service_agents(request.actor), agent_id)
    if request.method == "POST":
        accept_service_agent(actor=request.actor, agent_id=agent_id)
        messages.success(request, gettext("%s can now act for you.") % agent.name)
        return redirect("agents")
    effects = [
        gettext("It can start tasks and open sessions for you, under any of your identities."),
        gettext("You see those sessions and can end them. Its writes wait for your approval."),
    ]
    title = gettext("Let %s act for you?") % agent.name
    return confirm(
        request, title=title, effects=effects, button=gettext("Accept"), tone="primary", back=reverse("agents")
    )


@page()
def decline(request: PageRequest, agent_id: UUID) -> HttpResponse:
    agent = one(service_agents(request.actor), agent_id)
    if request.method == "POST":
        decline_service_agent(actor=request.actor, agent_id=agent_id)
        messages.success(request, gettext("%s no longer acts for you.") % agent.name)
        return redirect("agents")
    title, effects = (
        gettext("Stop %s acting for you?") % agent.name,
        [gettext("The sessions that it holds for you end.")],
    )
    return confirm(request, title=title, effects=effects, button=gettext("Stop it"), back=reverse("agents"))


urlpatterns = [
    path("agents/", agents, name="agents"),
    path("agents/tenant/", tenant_agents, name="tenant_agents"),
    path("agents/new/", new_agent, name="new_agent"),
    path("agents/<uuid:agent_id>/pause/", pause, {"paused": True}, name="pause_agent"),
    path("agents/<uuid:agent_id>/resume/", pause, {"paused": False}, name="resume_agent"),
    path("agents/<uuid:agent_id>/revoke/", revoke, name="revoke_agent"),
    path("agents/<uuid:agent_id>/accept/", accept, name="accept_agent"),
    path("agents/<uuid:agent_id>/decline/", decline, name="decline_agent"),
]
