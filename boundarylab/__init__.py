"""What the pages of Boundary Lab share."""

import sys

from .paths import PACKAGE

if (PACKAGE / "engine").is_dir():  # once installed, `engine` lies inside this package
    sys.path.append(str(PACKAGE))
