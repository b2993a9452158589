"""`python -m boundarylab` is the `boundarylab` command."""

from boundarylab.server.command import main

if __name__ == "__main__":
    main()
