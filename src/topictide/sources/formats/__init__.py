"""Files and frames as numbered records. `files` picks a file's format by its content."""
