"""The `clocksolve` command."""

import signal
import sys

from . import _native


def main() -> None:
    # The command takes Ctrl-C only if nobody has, so that a signal which the parent ignores stays ignored.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    _native.run_command(["clocksolve", *sys.argv[1:]])


if __name__ == "__main__":
    main()
