"""What happens when an agent falls silent, and when it comes back."""
