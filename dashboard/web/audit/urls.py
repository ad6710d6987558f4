from django.urls import path

from dashboard.web.audit import inventory, trail

urlpatterns = [
    path("audit/", trail.audit, name="audit"),
    path("audit/export.csv", trail.export_csv, name="export_audit_csv"),
    path("audit/export.jsonl", trail.export_jsonl, name="export_audit_jsonl"),
    path("inventory/", inventory.inventory, name="inventory"),
    path("settings/evidence/", inventory.evidence_settings, name="evidence_settings"),
]
