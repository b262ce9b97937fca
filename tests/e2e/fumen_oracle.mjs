// Speaks for the npm package tetris-fumen: `decode` or `encode`, with a JSON list in and out.

import { readFileSync } from "node:fs";
import fumen from "tetris-fumen";

const ROTATIONS = { 0: "spawn", R: "right", 2: "reverse", L: "left" };

function decode(text) {
  return fumen.decoder.decode(text).map((page) => ({
    field: page.field.str({ garbage: false }),
    piece: page.operation?.type ?? null,
    cells: page.operation
      ? page
          .mino()
          .positions()
          .map(({ x, y }) => [x, y])
      : [],
  }));
}

function encode({ field, placements }) {
  const pages = placements.map(({ piece, facing, x, y }, index) => ({
    operation: { type: piece, rotation: ROTATIONS[facing], x, y },
    comment: `Step ${index + 1}: ほら, a comment that is long enough to be wrapped`,
  }));
  pages[0].field = fumen.Field.create(field);
  return fumen.encoder.encode(pages);
}

const convert = { decode, encode }[process.argv[2]];
console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(convert)));
