#!/usr/bin/env python
import sys

from dashboard.management import run

if __name__ == "__main__":
    run(sys.argv)
