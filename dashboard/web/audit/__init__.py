"""For those who review the desk: the audit trail, the field inventory, and how long things are kept."""
