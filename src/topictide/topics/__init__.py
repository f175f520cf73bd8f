"""Terms to the topics and themes of one window."""
