from django.urls import path

from dashboard.web.tasks import detail, lists, settling, steps

urlpatterns = [
    path("tasks/", lists.tasks, name="tasks"),
    path("tasks/raw-reads/", lists.raw_reads, name="raw_reads"),
    path("tasks/<uuid:task_id>/", detail.task, name="task"),
    path("tasks/<uuid:task_id>/stop/", detail.stop, name="stop_task"),
    path("tasks/<uuid:task_id>/export/", steps.export, name="export_steps"),
    path("tasks/steps/<uuid:step_id>/", steps.step, name="step"),
    path("tasks/raw/<uuid:rawrecord_id>/", steps.raw, name="raw_record"),
    path("approvals/<uuid:action_id>/settle/", settling.settle_action, name="settle_action"),
]
