// Words for what lies under the pointer, which is a stretch of one pixel.

const NAMES_SHOWN = 5;

/**
 * @param {Level} level
 * @param {Stretch} pixel
 */
function tellLevel(level, pixel) {
  if (level.holes.some((hole) => hole.from <= pixel.from && hole.to >= pixel.to))
    return "data lost";
  const values = levelIn(level, pixel);
  if (!values) return "unknown";
  const [low, high] = [values.low, values.high].map(level.format);
  return low === high ? low : `${low} to ${high}`;
}

/**
 * Those of the name with the most time there come first.
 * @param {Piece[]} row
 * @param {Stretch} pixel
 */
function piecesByName(row, pixel) {
  /** @type {Map<Name, Piece[]>} */
  const groups = new Map();
  for (const piece of row) {
    if (piece.to < pixel.from || piece.from > pixel.to) continue;
    const group = groups.get(piece.name) ?? [];
    groups.set(piece.name, group);
    group.push(piece);
  }
  return [...groups.values()].map(joinPieces).sort((one, other) => other.busy - one.busy);
}

/** @param {Piece[]} pieces At least one. */
function joinPieces(pieces) {
  return pieces.reduce((sum, piece) => ({
    name: sum.name,
    from: Math.min(sum.from, piece.from),
    to: Math.max(sum.to, piece.to),
    count: sum.count + piece.count,
    busy: sum.busy + piece.busy,
    frame: 0,
  }));
}

/** @param {Piece} piece */
function tellPiece(piece) {
  const start = moment(piece.from, Math.max(piece.to - piece.from, 1) / 10);
  const length = duration(piece.to - piece.from);
  return piece.count === 1
    ? `${length}, from ${start}`
    : `${piece.count} times, ${duration(piece.busy)} in all, within ${length} from ${start}`;
}

/** @param {Piece[]} pieces */
function tellPieces(pieces) {
  const lines = pieces
    .slice(0, NAMES_SHOWN)
    .map((piece) => make("div", "", make("b", "", labelOf(piece)), " ", tellPiece(piece)));
  if (pieces.length > NAMES_SHOWN)
    lines.push(make("div", "", `and ${pieces.length - NAMES_SHOWN} more names`));
  return lines;
}
