import { PbfReader } from "pbf";

export interface Piece {
  text: string;
  score: number;
  /** SentencePiece and GGUF number their token types alike. */
  type: number;
}

/** The pieces of a `tokenizer.model`. Field numbers are those of sentencepiece_model.proto. */
export function readPieces(bytes: Uint8Array): Piece[] {
  const readPiece = (field: number, piece: Piece, reader: PbfReader) => {
    // Buffer keeps a leading U+FEFF, which is a piece of its own in Llama 2.
    if (field === 1) piece.text = Buffer.from(reader.readBytes()).toString();
    else if (field === 2) piece.score = reader.readFloat();
    else if (field === 3) piece.type = reader.readVarint();
  };
  return new PbfReader(bytes).readFields<Piece[]>((field, pieces, reader) => {
    if (field === 1) pieces.push(reader.readMessage(readPiece, { text: "", score: 0, type: 1 }));
  }, []);
}
