"""Small files that unpack to far more than the limits, written with openpyxl and pyarrow."""
import gzip
import io
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq


def save(name, write):
    packed = io.BytesIO()
    write(packed)
    (Path(__file__).parent.parent / "fixtures" / f"{name}.gz").write_bytes(gzip.compress(packed.getvalue(), mtime=0))


def workbook(file, far=None):
    book = openpyxl.Workbook()
    book.active.append(["text", "label"])
    book.active.append(["hello", "a"])
    if far:
        book.active[far] = "stray"
    book.save(file)


def padded(file):
    plain = io.BytesIO()
    workbook(plain)
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, source.read(name) + b" " * (310_000_000 if "sheet1" in name else 0))


def parquet(column):
    return lambda file: pq.write_table(pa.table({"text": column}), file, row_group_size=len(column), compression="zstd", store_schema=False, dictionary_pagesize_limit=1 << 24, write_statistics=False)


save("far-cell.xlsx", lambda file: workbook(file, "XFD1048576"))
save("blanks.xlsx", padded)
save("nulls.parquet", parquet(pa.nulls(60_000_000, pa.int8())))
save("one-text.parquet", parquet(pa.DictionaryArray.from_arrays(np.zeros(20_000, np.int32), ["a" * 100_000])))
