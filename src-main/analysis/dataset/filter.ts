import { z } from "zod";
import { SPLITS } from "../../common/splits.ts";
import { FLAWS, type RowFilter } from "./catalogue.ts";

export const ROW_FILTER = z
  .strictObject({
    search: z.string().max(1000),
    label: z.string().nullable(),
    split: z.enum(SPLITS).nullable(),
    length: z.int().min(0),
    flaw: z.enum(FLAWS),
  })
  .partial() satisfies z.ZodType<RowFilter>;
