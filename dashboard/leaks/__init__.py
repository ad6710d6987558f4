"""`sessiondesk check-leaks`: put marked secrets through a real task, then look for them in all that was written."""
