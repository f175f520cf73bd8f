"""Keep the labels of different groups different."""

from collections.abc import Callable, Iterable

from topictide.results.labels.choice import Name


def told_apart(
    names: dict[int, Name], when: Callable[[int], str], reserved: Iterable[str] = ()
) -> dict[int, str]:
    """Return a label for each group. Of those with one name, the first keeps it.

    The others gain their next phrase, their date or their id in brackets. So a group's label
    depends only on the earlier ones that have its name.
    """
    labels, taken = {}, {label.casefold() for label in reserved}
    for id, (name, extras, _) in names.items():
        label = name
        if label.casefold() in taken:
            choices = (f"{name} ({more})".lstrip() for more in (*extras, when(id), f"#{id}"))
            label = next((one for one in choices if one.casefold() not in taken), f"{name} #{id}")
        taken.add(label.casefold())
        labels[id] = label
    return labels
