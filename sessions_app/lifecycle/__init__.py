"""Changes that span concerns, such as ending a session or removing a member."""
