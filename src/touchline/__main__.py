"""`python -m touchline` is the same as `touchline`."""

from touchline.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
