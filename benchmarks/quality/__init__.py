"""How well stories are followed: topictide beside BERTopic, on labelled streams."""
