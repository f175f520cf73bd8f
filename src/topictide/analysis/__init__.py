"""What an analyst works out from the answers: accuracy, leaders, summaries and figures."""
