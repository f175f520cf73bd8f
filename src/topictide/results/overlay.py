"""Make the store's views of the stories, as late posts and the analyst's edits leave them."""

from topictide.pipeline.arrangement import Arrangement
from topictide.results.defined import matches
from topictide.store.overlay import Changes
from topictide.store.session import Session


def lay(session: Session, arrangement: Arrangement) -> None:
    defined = {
        story: sorted(arrangement.defined_posts(edit, matches(session, edit)))
        for story, edit in arrangement.definitions.items()
    }
    hidden = [chain for story in arrangement.hidden for chain in arrangement.chains_of(story)]
    changes = Changes(
        arrangement.excluded, arrangement.part_of_strand, defined, hidden, arrangement.hidden_posts
    )
    if not session.overlay.lay(changes):
        return
    rows, strands = session.overlay.untold(), session.overlay.untold_strands()
    if rows or strands:
        from topictide.pipeline.describe.parts import retell  # SciPy is slow to import.

        if rows:
            session.overlay.tell(*retell(session, rows))
        if strands:
            session.overlay.tell_strands(retell(session, strands).words)
