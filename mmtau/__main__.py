import sys

from mmtau.cli import main

sys.exit(main())
