// Draws one track, a column of pixels at a time, so that what is thinner than a pixel still counts.

/**
 * @typedef {object} Scene
 * @property {CanvasRenderingContext2D} pen
 * @property {Stretch} view
 * @property {string | null} chosen The name that is marked.
 * @property {(variable: string) => string} colour
 */

const ROW_HEIGHT = 20;
const LEVEL_HEIGHT = 30;
const INKS = ["c0", "c1", "c2", "c3", "c4", "c5", "c6", "c7", "chosen", "faded", "rest", "host"];

/**
 * @param {Scene} scene
 * @param {number} ns
 */
function columnOf({ pen, view }, ns) {
  return ((ns - view.from) / (view.to - view.from)) * pen.canvas.width;
}

/**
 * The lowest, highest and mean value in a stretch; null where none is known.
 * @param {Level} level
 * @param {Stretch} stretch
 */
function levelIn(level, stretch) {
  const from = Math.max(stretch.from, level.extent.from) - level.origin;
  const to = Math.min(stretch.to, level.extent.to) - level.origin;
  let [low, high, sum, known] = [Infinity, -Infinity, 0, 0];
  for (let i = Math.floor(from / level.step); from < to && i < to / level.step; i++) {
    if (Number.isNaN(level.lows[i])) continue;
    low = Math.min(low, level.lows[i]);
    high = Math.max(high, level.highs[i]);
    sum += (level.lows[i] + level.highs[i]) / 2;
    known++;
  }
  return known ? { low, high, mean: sum / known } : null;
}

/**
 * The value at the upper edge. That of frames follows the view, or one hitch would flatten them all.
 * @param {Level} level
 * @param {Stretch} view
 */
function topOf(level, view) {
  return (level.isOfFrames && levelIn(level, view)?.high) || level.top;
}

/**
 * @param {Scene} scene
 * @param {Level} level
 */
function paintLevel(scene, level) {
  const { pen, view } = scene;
  const { width, height } = pen.canvas;
  const pixelNs = (view.to - view.from) / width;
  const top = topOf(level, view);
  /** @param {number} value */
  const heightOf = (value) => Math.max(1, Math.min(1, value / top) * height);
  pen.fillStyle = scene.colour("accent");
  for (let x = 0; x < width; x++) {
    const from = view.from + x * pixelNs;
    const values = levelIn(level, { from, to: from + pixelNs });
    if (!values) continue;
    pen.globalAlpha = level.isOfFrames ? 0.6 : 0.25;
    pen.fillRect(x, height, 1, -heightOf(values.high));
    pen.globalAlpha = 0.6;
    pen.fillRect(x, height, 1, -heightOf(values.mean));
  }
  pen.fillStyle = scene.colour("lost");
  pen.globalAlpha = 0.4;
  for (const hole of level.holes) {
    const left = Math.max(columnOf(scene, hole.from), -1);
    const right = Math.min(columnOf(scene, hole.to), width);
    if (right > left) pen.fillRect(left, 0, Math.max(right - left, 1), height);
  }
}

/**
 * @param {Scene} scene
 * @param {Lane} lane
 * @param {Name} name
 */
function inkOf({ chosen }, lane, name) {
  if (chosen !== null) return INKS.indexOf(name.full === chosen ? "chosen" : "faded");
  if (lane.kind !== "Commands") return INKS.indexOf("host");
  return name.rank < 0 ? INKS.indexOf("rest") : name.rank;
}

/**
 * For each column and ink, the share of the column's time that its spans take.
 * @param {Scene} scene
 * @param {Lane} lane
 * @param {Piece[]} pieces
 */
function coverColumns(scene, lane, pieces) {
  const { width } = scene.pen.canvas;
  const shares = new Float32Array(width * INKS.length);
  for (const piece of pieces) {
    const left = columnOf(scene, piece.from);
    const right = Math.max(columnOf(scene, piece.to), left + 1e-6);
    const density = piece.count > 1 && piece.busy ? piece.busy / (piece.to - piece.from) : 1;
    const ink = inkOf(scene, lane, piece.name);
    for (let x = Math.max(0, Math.floor(left)); x < Math.min(width, right); x++)
      shares[x * INKS.length + ink] += density * (Math.min(right, x + 1) - Math.max(left, x));
  }
  return shares;
}

/**
 * Stacks each column's shares. The least work is still seen, and the chosen name most of all.
 * @param {Scene} scene
 * @param {Float32Array} shares
 * @param {number} bottom
 * @param {number} height
 */
function paintColumns({ pen, colour }, shares, bottom, height) {
  const colours = INKS.map(colour);
  for (let x = 0; x < pen.canvas.width; x++) {
    const column = shares.subarray(x * INKS.length, (x + 1) * INKS.length);
    const sum = column.reduce((one, other) => one + other);
    const scale = (height * Math.min(1, Math.max(sum, 0.12))) / sum;
    let y = bottom;
    column.forEach((share, ink) => {
      if (!share) return;
      const own = Math.max(share * scale, INKS[ink] === "chosen" ? height / 3 : 0);
      pen.fillStyle = colours[ink];
      pen.fillRect(x, y, 1, -Math.min(own, y - bottom + height));
      y = Math.max(y - own, bottom - height);
    });
  }
}

/** @param {Piece} piece */
function labelOf(piece) {
  return piece.frame ? `Frame ${piece.frame}` : piece.name.brief;
}

/**
 * Parts the spans that are wide enough, and names those that have room.
 * @param {Scene} scene
 * @param {Piece[]} pieces
 * @param {number} bottom
 * @param {number} height
 */
function labelPieces(scene, pieces, bottom, height) {
  const { pen } = scene;
  const em = 11 * devicePixelRatio;
  pen.font = `${em}px ui-monospace, monospace`;
  const letter = pen.measureText("m").width;
  for (const piece of pieces) {
    const left = Math.max(columnOf(scene, piece.from), -1);
    const room = Math.min(columnOf(scene, piece.to), pen.canvas.width) - left;
    if (piece.count > 1 || room < em / 2) continue;
    pen.clearRect(Math.floor(left), bottom, 1, -height);
    const letters = Math.floor(room / letter) - 1;
    const isFaded = scene.chosen !== null && piece.name.full !== scene.chosen;
    pen.fillStyle = scene.colour(isFaded ? "dim" : "on-ink");
    // A frame's number must not be cut, or it would be another's.
    if (letters >= (piece.frame ? labelOf(piece).length : 4))
      pen.fillText(labelOf(piece).slice(0, letters), left + letter / 2, bottom - height * 0.28);
  }
}

/**
 * @param {Scene} scene
 * @param {Lane} lane
 */
function paintLane(scene, lane) {
  const { from, to } = scene.view;
  const height = scene.pen.canvas.height / lane.rows.length;
  lane.rows.forEach((row, number) => {
    const pieces = row.filter((piece) => piece.to >= from && piece.from <= to);
    const bottom = (number + 1) * height;
    paintColumns(scene, coverColumns(scene, lane, pieces), bottom, height - 1);
    labelPieces(scene, pieces, bottom, height - 1);
  });
}
