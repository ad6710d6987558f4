"""Sites and policy, for admins; and the tier table, for everyone."""
