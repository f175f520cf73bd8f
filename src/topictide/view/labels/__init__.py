"""Short names for groups of posts, in the posts' own words."""

from topictide.view.labels.choice import Name, name_of
from topictide.view.labels.samples import Sample, samples

__all__ = ["Name", "Sample", "name_of", "samples"]
