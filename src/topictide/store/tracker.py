"""The tracker's state, as it stood before some slot."""

from topictide.records import MODEL_VERSION
from topictide.store import arrays
from topictide.store.meta import Queries
from topictide.store.posts import BEGINNING
from topictide.tracking.state import TrackerState


class Tracker(Queries):
    def load(self) -> tuple[TrackerState, int]:
        """Return the state, and the time up to which it has seen the slots.

        That of another version of the model is no use, and so has seen nothing.
        """
        model, until = self._meta.get("tracker_stands", (None, BEGINNING))
        if model != MODEL_VERSION:
            return TrackerState(), BEGINNING
        return TrackerState.from_arrays(arrays.load(self._connection, "tracker")), until

    def forget_if_past(self, start: int) -> None:
        """A state can't unsee slots. The stored ones before `start` will give it again."""
        if self._meta.get("tracker_stands", (None, BEGINNING))[1] > start:
            self._meta.put("tracker_stands", (None, BEGINNING))

    def save(self, state: TrackerState, until: int) -> None:
        self._meta.put("tracker_stands", (MODEL_VERSION, until))
        arrays.save(self._connection, "tracker", state.to_arrays())
