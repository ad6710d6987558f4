"""Sites, tasks, the logins that agents hold, and what became of them."""
