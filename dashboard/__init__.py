"""How requests arrive: settings, pages, the API and commands. The rules live in sessions_app."""
