"""Short names for groups of posts, in the posts' own words."""

from topictide.results.labels.choice import Name, name_of
from topictide.results.labels.rivals import told_apart
from topictide.results.labels.samples import Sample, samples

__all__ = ["Name", "Sample", "name_of", "samples", "told_apart"]
