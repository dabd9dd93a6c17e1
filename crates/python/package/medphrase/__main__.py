"""The `medphrase` command."""

import signal
import sys

from . import _native


def main() -> int:
    # Python would only note Ctrl-C until the command ends, where the command must end at once.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command(["medphrase", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
