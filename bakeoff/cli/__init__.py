"""The command line: each module parses, calls and prints."""

import gc

gc.set_threshold(100_000)  # few objects here form cycles, so frequent collections only cost time, even while importing
