"""Lets `python -m comity` stand for `comity`."""

import sys

from comity.cli.main import main

sys.exit(main())
