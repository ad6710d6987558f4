"""The process that serves the desk: the bridge to Django, long polls and the scheduler."""
