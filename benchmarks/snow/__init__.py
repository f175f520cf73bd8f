"""The SNOW 2014 system: its targets, and its paper's four claims."""
