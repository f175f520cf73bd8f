"""`python -m topictide`."""

from topictide.cli import main

if __name__ == "__main__":
    main()
