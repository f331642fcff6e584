import sys


def main() -> None:
    try:
        from microsumm import cli

        cli.main()
    except KeyboardInterrupt:
        # The command takes care of Ctrl-C, but only once it has loaded.
        sys.exit(130)


if __name__ == "__main__":
    main()
