"""E-mail and webhooks: stored with the change that causes them, and sent afterwards."""
