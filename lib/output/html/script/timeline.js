// All GPUs on one axis: which stretch is in view, what is marked, and the elements that show it.

/**
 * @typedef {object} Track
 * @property {HTMLElement} element
 * @property {HTMLCanvasElement} canvas
 * @property {HTMLElement} value
 * @property {Level} [level]
 * @property {Lane} [lane]
 */

/** @typedef {{label: string, name?: string, stretch?: Stretch}} Choice */

const VIEW_MIN_NS = 100;

/** @param {Stretch[]} stretches */
function hull(stretches) {
  return {
    from: Math.min(...stretches.map((stretch) => stretch.from)),
    to: Math.max(...stretches.map((stretch) => stretch.to)),
  };
}

/**
 * @param {Level | Lane} source
 * @returns {Track}
 */
function makeTrack(source) {
  const isLane = "rows" in source;
  const canvas = make("canvas", "");
  const value = make("small", "value", isLane ? source.title : "");
  const label = make("div", "label", make("b", "", isLane ? source.kind : source.name), value);
  label.title = source.title;
  canvas.style.height = `${isLane ? ROW_HEIGHT * source.rows.length : LEVEL_HEIGHT}px`;
  const element = make("div", "track", label, canvas);
  return { element, canvas, value, ...(isLane ? { lane: source } : { level: source }) };
}

/**
 * The program's own tracks, then those of each GPU.
 * @param {Gpu[]} gpus
 */
function groupTracks(gpus) {
  /** @type {(gpu: Gpu, kind: string) => Lane[]} */
  const lanes = (gpu, kind) => gpu.lanes.filter((lane) => lane.kind === kind);
  const program = gpus.flatMap((gpu) => [
    ...gpu.levels.filter((level) => level.isOfFrames),
    ...["Frames", "Regions", "Calls"].flatMap((kind) => lanes(gpu, kind)),
  ]);
  const groups = gpus.map((gpu) => ({
    title: gpu.title,
    sources: [...lanes(gpu, "Commands"), ...gpu.levels.filter((level) => !level.isOfFrames)],
  }));
  return [{ title: "Program", sources: program }, ...groups]
    .filter(({ sources }) => sources.length)
    .map(({ title, sources }) => ({ title, tracks: sources.map(makeTrack) }));
}

/**
 * Zoomed in on a short kernel, its counters could be taken for its own.
 * @param {string} title
 * @param {Track[]} tracks
 */
function makeHeading(title, tracks) {
  const step = tracks.find(({ level }) => level && !level.isOfFrames)?.level?.step;
  const note = step ? `counters are the whole GPU's, in steps of ${duration(step)}` : "";
  return make("h3", "", title, " ", make("small", "", note));
}

class Timeline {
  /** @param {Gpu[]} gpus */
  constructor(gpus) {
    const groups = groupTracks(gpus);
    const works = gpus.flatMap((gpu) => gpu.work ?? []);
    this.extent = hull(gpus.map((gpu) => gpu.extent));
    this.work = works.length ? hull(works) : null;
    this.view = this.extent;
    /** @type {Choice | null} */
    this.choice = null;
    this.isDue = false;
    this.tracks = groups.flatMap((group) => group.tracks);
    this.axis = make("div", "axis");
    this.band = make("div", "marked");
    this.cursor = make("div", "cursor");
    this.tip = make("div", "tip");
    this.status = make("span", "status");
    this.chosen = make("span", "choice");
    this.element = make("div", "timeline", make("div", "track ruler", make("div", ""), this.axis));
    for (const { title, tracks } of groups)
      this.element.append(makeHeading(title, tracks), ...tracks.map((track) => track.element));
    this.element.append(make("div", "over", this.band, this.cursor), this.tip);
    this.show(this.work ?? this.extent);
  }

  /**
   * As near to that as the recording allows.
   * @param {Stretch} stretch
   */
  show({ from, to }) {
    const { extent } = this;
    const length = Math.min(Math.max(to - from, VIEW_MIN_NS), extent.to - extent.from);
    const start = Math.max(extent.from, Math.min((from + to - length) / 2, extent.to - length));
    this.view = { from: start, to: start + length };
    const times = [start, start + length].map((ns) => moment(ns, length / 1000));
    this.status.textContent = `${times.join(" to ")} (${duration(length)})`;
    this.point(null);
    this.redraw();
  }

  /**
   * @param {number} factor Above 1 it zooms out.
   * @param {number} place What stays put, from 0 at the left edge to 1 at the right.
   */
  zoom(factor, place = 0.5) {
    const { from, to } = this.view;
    const length = Math.max((to - from) * factor, VIEW_MIN_NS);
    const start = from + (to - from - length) * place;
    this.show({ from: start, to: start + length });
  }

  /** @param {number} widths */
  pan(widths) {
    const { from, to } = this.view;
    this.show({ from: from + (to - from) * widths, to: to + (to - from) * widths });
  }

  /** @param {(piece: Piece) => boolean} test */
  find(test) {
    return this.tracks.flatMap(
      (track) => track.lane?.rows.flatMap((row) => row.filter(test)) ?? [],
    );
  }

  /** @param {Choice | null} choice */
  choose(choice) {
    this.choice = choice;
    const runs = this.find((piece) => piece.name.full === choice?.name);
    const count = runs.reduce((sum, piece) => sum + piece.count, 0);
    const news = count ? `${count} marked` : "it is not told apart here";
    this.chosen.replaceChildren();
    if (choice)
      this.chosen.append(
        make("b", "", runs[0]?.name.brief ?? choice.label),
        choice.stretch ? " is marked " : `: ${news} `,
        button("Zoom to it", () => this.reveal()),
        button("Clear", () => this.choose(null)),
      );
    for (const element of all("g[data-name], li[data-name]"))
      element.classList.toggle("chosen", element.dataset.name === choice?.name);
    this.redraw();
  }

  /** Zooms to the marked stretch, or to the longest run of the marked name. */
  reveal() {
    const runs = this.find((piece) => piece.name.full === this.choice?.name);
    runs.sort((one, other) => other.busy / other.count - one.busy / one.count);
    const target = this.choice?.stretch ?? runs[0];
    const margin = target && 2 * (target.to - target.from);
    if (target) this.show({ from: target.from - margin, to: target.to + margin });
    this.scrollIntoView();
  }

  scrollIntoView() {
    this.element.closest("section")?.scrollIntoView();
  }

  /** @param {number} clientX */
  placeOf(clientX) {
    const box = this.axis.getBoundingClientRect();
    return (clientX - box.left) / box.width;
  }

  /** @param {MouseEvent} event */
  under(event) {
    const { from, to } = this.view;
    /** @param {number} x */
    const timeAt = (x) => from + this.placeOf(x) * (to - from);
    const pixel = { from: timeAt(event.clientX - 0.5), to: timeAt(event.clientX + 0.5) };
    const target = document.elementFromPoint(event.clientX, event.clientY);
    const track = this.tracks.find(({ canvas }) => canvas === target);
    const y = event.clientY - (track?.canvas.getBoundingClientRect().top ?? 0);
    const row = track?.lane?.rows[Math.floor(y / ROW_HEIGHT)] ?? [];
    return { pixel, track, pieces: piecesByName(row, pixel) };
  }

  /** @param {MouseEvent | null} event */
  point(event) {
    const found = event && this.under(event);
    this.cursor.hidden = this.tip.hidden = !found?.track;
    for (const { level, value } of this.tracks)
      if (level)
        value.textContent = found?.track
          ? tellLevel(level, found.pixel)
          : `0 to ${level.format(topOf(level, this.view))}`;
    if (!event || !found?.track) return;
    const { pixel, track, pieces } = found;
    const lines = track.level
      ? [make("div", "", make("b", "", track.level.name), " ", tellLevel(track.level, pixel))]
      : tellPieces(pieces);
    const time = moment((pixel.from + pixel.to) / 2, pixel.to - pixel.from);
    this.tip.replaceChildren(make("small", "", time), ...lines);
    const left = Math.min(event.clientX + 12, innerWidth - this.tip.offsetWidth - 20);
    const top = Math.min(event.clientY + 16, innerHeight - this.tip.offsetHeight);
    this.tip.style.translate = `${Math.max(left, 0)}px ${top}px`;
    this.cursor.style.left = `${100 * this.placeOf(event.clientX)}%`;
  }

  /** Once for each frame of the display, however many events ask. */
  redraw() {
    if (!this.isDue) requestAnimationFrame(() => this.draw());
    this.isDue = true;
  }

  draw() {
    this.isDue = false;
    const style = getComputedStyle(this.element);
    const colours = new Map(
      [...INKS, "accent", "lost", "dim", "on-ink"].map((ink) => [
        ink,
        style.getPropertyValue(`--${ink}`),
      ]),
    );
    /** @param {string} ink */
    const colour = (ink) => colours.get(ink) ?? "";
    const width = Math.round(this.axis.clientWidth * devicePixelRatio);
    for (const { canvas, level, lane } of this.tracks) {
      canvas.width = width;
      canvas.height = Math.round(Number.parseInt(canvas.style.height, 10) * devicePixelRatio);
      const pen = canvas.getContext("2d");
      const scene = pen && { pen, view: this.view, chosen: this.choice?.name ?? null, colour };
      if (scene && level) paintLevel(scene, level);
      if (scene && lane) paintLane(scene, lane);
    }
    this.drawAxis();
    this.drawBand();
  }

  /** @param {number} ns */
  percentOf(ns) {
    return (100 * (ns - this.view.from)) / (this.view.to - this.view.from);
  }

  drawAxis() {
    const { from, to } = this.view;
    const labelPixels = 20 + 9 * moment(to, (to - from) / 10).length;
    const least = ((to - from) * labelPixels) / this.axis.clientWidth;
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * ([1, 2, 5].find((digit) => digit * power >= least) ?? 10);
    this.axis.replaceChildren();
    for (let n = Math.ceil((from + least / 4) / step); n * step < to - least / 3; n++) {
      const label = make("span", "", moment(n * step, step));
      label.style.left = `${this.percentOf(n * step)}%`;
      this.axis.append(label);
    }
  }

  drawBand() {
    const stretch = this.choice?.stretch;
    this.band.hidden = !stretch || stretch.to < this.view.from || stretch.from > this.view.to;
    if (!stretch) return;
    const left = Math.max(this.percentOf(stretch.from), 0);
    this.band.style.left = `${left}%`;
    this.band.style.width = `${Math.min(this.percentOf(stretch.to), 100) - left}%`;
  }
}
