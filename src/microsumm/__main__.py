import gc
import sys

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main() -> None:
    # Loading makes many objects and no garbage. To search them, then and at the exit, would take
    # a tenth of a short run.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        from microsumm import cli

        cli.main()
    except KeyboardInterrupt:
        # The command takes care of Ctrl-C, but only once it has loaded.
        sys.exit(130)
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()
