"""The gate: what an agent may do now, after approval, or never."""
