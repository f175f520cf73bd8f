"""The whole run, from file to chains, on a day of a million tweets."""
