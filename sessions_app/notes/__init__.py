"""The context store: agents' working notes, kept apart by session."""
