"""Tasks: their list, a task's timeline and steps, raw data, and settling a write whose result is not known."""
