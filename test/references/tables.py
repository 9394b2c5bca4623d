"""Writes the fixtures that only other programs can make: a SentencePiece model, a hub Parquet file and a workbook."""
import io
import json
import string
from pathlib import Path

import datasets
import openpyxl
import pyarrow.parquet
import sentencepiece

root = Path(__file__).parent.parent.parent
fixtures = root / "test" / "fixtures"

texts = [json.loads(line)["text"] for line in (root / "resources/sample/clinc150/train.jsonl").read_text().splitlines()]
model = io.BytesIO()
sentencepiece.SentencePieceTrainer.train(
    sentence_iterator=iter(texts + [string.ascii_uppercase] * 3), model_writer=model, model_type="bpe", vocab_size=400,
    byte_fallback=True, character_coverage=1.0, normalization_rule_name="identity", minloglevel=2,
)
(fixtures / "tokenizer.model").write_bytes(model.getvalue())

features = datasets.Features(id=datasets.Value("int64"), text=datasets.Value("string"), label=datasets.ClassLabel(names=["bad", "good"]))
rows = dict(id=[1, 2, 3], text=["lovely café", "it broke", "not seen yet"], label=[1, 0, -1])
table = datasets.Dataset.from_dict(rows, features).data.table
pyarrow.parquet.write_table(table, fixtures / "class-labels.parquet", compression="zstd")

workbook = openpyxl.Workbook()
workbook.active.append(["Exported for the support team"])
for name in ["March", "April"]:
    sheet = workbook.create_sheet(name)
    for cells in [["Tickets"], [], ["Text", "Label"], [f"late in {name}", "delivery"], ["wrong size", 7]]:
        sheet.append(cells)
workbook.save(fixtures / "two-sheets.xlsx")
