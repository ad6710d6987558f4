"""Sessions: the home page, history, the admin's list, a session's page, and ending them."""
