// Reads the hidden elements that timeline_data.c writes.

/**
 * @typedef {object} Level A value over time. NaN stands for unknown.
 * @property {string} name
 * @property {string} title
 * @property {(value: number) => string} format
 * @property {number} top
 * @property {number} step
 * @property {number} origin The start of the first step, which may lie before `extent`.
 * @property {Stretch} extent
 * @property {Float64Array} lows
 * @property {Float64Array} highs
 * @property {Stretch[]} holes
 * @property {boolean} isOfFrames
 */

/** @typedef {{full: string, brief: string, rank: number}} Name The rank is -1 without a colour. */

/**
 * @typedef {object} Piece One span, or `count` of a name that took `busy` in all.
 * @property {number} from
 * @property {number} to
 * @property {Name} name
 * @property {number} count
 * @property {number} busy
 * @property {number} frame
 */

/** @typedef {{kind: string, title: string, rows: Piece[][]}} Lane */

/**
 * @typedef {object} Gpu
 * @property {string} title
 * @property {Stretch} extent
 * @property {Stretch | null} work
 * @property {Level[]} levels
 * @property {Lane[]} lanes
 */

const ROWS_MAX = 8;

/**
 * @param {HTMLElement} element
 * @returns {Stretch[]}
 */
function readHoles(element) {
  const pairs = partsOf(element, " ").filter(Boolean);
  return pairs.map((pair) => pair.split(",").map(Number)).map(([from, to]) => ({ from, to }));
}

/**
 * @param {HTMLElement} element
 * @param {Stretch[]} holes
 * @returns {Level}
 */
function readLevel(element, holes) {
  const { name = "", symbol = "", top, scale, step } = element.dataset;
  const steps = partsOf(element, ",");
  const lows = new Float64Array(steps.length);
  const highs = new Float64Array(steps.length);
  let [low, high] = [NaN, NaN];
  steps.forEach((text, i) => {
    if (text) [low, high = low] = text.split(":").map((part) => Number(part) * Number(scale));
    lows[i] = low;
    highs[i] = high;
  });
  const extent = stretchOf(element);
  const isOfFrames = "ofFrames" in element.dataset;
  return {
    name,
    title: element.title,
    format: (value) => quantity(value, symbol, "binary" in element.dataset),
    top: Number(top),
    step: Number(step),
    origin: extent.from - (extent.from % Number(step)),
    extent,
    lows,
    highs,
    holes: isOfFrames ? [] : holes,
    isOfFrames,
  };
}

/**
 * Each span takes the first row that is free, so one within another lies below it. Joined spans
 * are strewn over their piece, and take no row from the others.
 * @param {Piece[]} pieces
 */
function stack(pieces) {
  /** @type {Piece[][]} */
  const rows = [];
  /** @type {number[]} */
  const freeFrom = [];
  for (const piece of pieces) {
    let row = 0;
    const hasLength = piece.to > piece.from;
    while (hasLength && row < ROWS_MAX - 1 && freeFrom[row] > piece.from) row++;
    if (hasLength && piece.count === 1) freeFrom[row] = piece.to;
    rows[row] ??= [];
    rows[row].push(piece);
  }
  return rows;
}

/**
 * @param {HTMLElement} element
 * @param {Name[]} names
 * @returns {Lane}
 */
function readLane(element, names) {
  let from = 0;
  const pieces = partsOf(element, " ")
    .filter(Boolean)
    .map((text) => {
      const [gap, length, name, number = 0, busy] = text.split(",").map(Number);
      const [count, frame] = busy === undefined ? [1, number] : [number, 0];
      from += gap;
      return { from, to: from + length, name: names[name], count, busy: busy ?? length, frame };
    });
  return { kind: element.dataset.name ?? "", title: element.title, rows: stack(pieces) };
}

/**
 * @param {HTMLElement} element
 * @returns {Name[]}
 */
function readNames(element) {
  const leaders = all(".leaders [class^=c]", element.closest("article") ?? document);
  const coloured = leaders.map((leader) => leader.dataset.name);
  return partsOf(all(".names", element)[0], "\n").map((line) => {
    const [full, brief] = line.split("\t");
    return { full, brief: brief || full, rank: coloured.indexOf(full) };
  });
}

/**
 * @param {HTMLElement} element
 * @returns {Gpu}
 */
function readGpu(element) {
  const { name, address, workFrom, workTo } = element.dataset;
  const holes = all(".holes", element).flatMap(readHoles);
  const names = readNames(element);
  return {
    title: `${name} ${address}`.trim() || "Device",
    extent: stretchOf(element),
    work: workFrom ? { from: Number(workFrom), to: Number(workTo) } : null,
    levels: all(".level", element).map((level) => readLevel(level, holes)),
    lanes: all(".lane", element).map((lane) => readLane(lane, names)),
  };
}
