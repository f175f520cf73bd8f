"""Terms to the topics and themes of one window."""

import topictide.topics.caching  # noqa: F401  (before any kernel is defined)
