"""Which subjects or stories rose or fell, and for whom: estimates that can be tested."""

from topictide.analysis.trends.table import Trends, trends

__all__ = ["Trends", "trends"]
