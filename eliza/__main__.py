"""Starts the command line. Its imports take a moment, during which Ctrl-C must end it quietly too."""


def main() -> None:
    try:
        from eliza import cli

        cli.main()
    except KeyboardInterrupt:
        raise SystemExit(130) from None


if __name__ == "__main__":
    main()
