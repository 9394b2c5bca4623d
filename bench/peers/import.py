"""Usage: import.py CSV DATABASE"""
import sqlite3
import sys

import pandas as pd

with sqlite3.connect(sys.argv[2]) as database:
    print(pd.read_csv(sys.argv[1], dtype=str, keep_default_na=False).to_sql("rows", database, index=False))
