"""The entry point of the `acdream` command and of `python -m acdream`."""

import signal


def main() -> None:
    # Until a connection needs to log off, Ctrl+C just ends the process. As an exception it would print a traceback
    # from whichever import it interrupted, and Qt would abort.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    import acdream._checkout_guard  # noqa: F401
    from app.cli.main import main as run_command
    from app.exiting import ensure_exit

    try:
        run_command()
    except BaseException as ending:
        ensure_exit(int(ending.code or 0) if isinstance(ending, SystemExit) else 1)
        raise


if __name__ == "__main__":
    main()
