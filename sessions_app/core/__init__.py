"""What every concern builds on: actors, scoping, refusals, transactions and secrets."""
