import pytest

from topictide.errors import TopictideError
from topictide.sources import InputOptions, read_posts


@pytest.fixture
def read(tmp_path):
    """Read text or bytes as a file whose name says nothing of its format, or any other source."""

    def read(source, **options):
        if isinstance(source, str | bytes):
            path = tmp_path / "input"
            path.write_bytes(source.encode() if isinstance(source, str) else source)
            source = path
        return list(read_posts(source, InputOptions(**options)))

    return read


@pytest.fixture
def refusal(read):
    """The message with which a source is refused."""

    def refusal(source, **options):
        with pytest.raises(TopictideError) as caught:
            read(source, **options)
        assert str(caught.value).isprintable()
        return str(caught.value)

    return refusal
