"""The least that any pandas program could do: parse the CSV, and given a second path, write it again."""

import sys

import pandas  # noqa: F401
from pyarrow import csv

table = csv.read_csv(sys.argv[1])
if len(sys.argv) > 2:
    csv.write_csv(table, sys.argv[2])
