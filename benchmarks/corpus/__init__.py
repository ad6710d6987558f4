"""Requests from real applications, and the classifier's score on them."""
