"""The Isolation page: who may share notes, and checks that sessions are kept apart."""
