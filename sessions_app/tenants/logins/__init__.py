"""People's logins to the desk itself, and the read-only ones that agents open."""
