"""The report's size and time, and the screenshot in the README."""
