import sys

from likelab.cli import main

sys.exit(main())
