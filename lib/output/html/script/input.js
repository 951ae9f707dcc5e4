// The mouse, the keyboard and the buttons of the timeline.

const CLICK_SLACK = 4;
const HELP =
  "Drag to pan, and click a span to mark it. After a click, or with Ctrl, the wheel zooms. " +
  "Keys: W S or + - zoom, A D or the arrows pan, 0 shows all, Esc clears the mark. " +
  "Where a pixel holds several values, the pale part reaches the highest; red is lost data.";

/**
 * @param {Piece} piece
 * @returns {Choice}
 */
function choiceOf(piece) {
  const label = labelOf(piece);
  return piece.frame ? { label, stretch: piece } : { label, name: piece.name.full };
}

/** @param {Timeline} timeline */
function listenToKeys(timeline) {
  /** @type {[string[], () => void][]} */
  const bindings = [
    [["w", "+", "="], () => timeline.zoom(0.5)],
    [["s", "-"], () => timeline.zoom(2)],
    [["a", "arrowleft"], () => timeline.pan(-0.2)],
    [["d", "arrowright"], () => timeline.pan(0.2)],
    [["0"], () => timeline.show(timeline.extent)],
    [["escape"], () => timeline.choose(null)],
  ];
  timeline.element.tabIndex = 0;
  timeline.element.addEventListener("keydown", (event) => {
    const binding = bindings.find(([keys]) => keys.includes(event.key.toLowerCase()));
    if (!binding || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    binding[1]();
  });
}

/**
 * Until the timeline has the focus, the wheel is the page's to scroll with.
 * @param {Timeline} timeline
 * @param {WheelEvent} event
 */
function turnWheel(timeline, event) {
  const place = timeline.placeOf(event.clientX);
  const pixels = event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : 30;
  if (Math.abs(event.deltaX) > Math.abs(event.deltaY))
    timeline.pan((event.deltaX * pixels) / timeline.axis.clientWidth);
  else if (place >= 0 && (event.ctrlKey || document.activeElement === timeline.element))
    timeline.zoom(2 ** ((event.deltaY * pixels) / 200), place);
  else return;
  event.preventDefault();
  timeline.point(event);
}

/** @param {Timeline} timeline */
function listenToPointer(timeline) {
  const { element } = timeline;
  /** @type {{x: number, hasMoved: boolean} | null} */
  let drag = null;
  element.addEventListener("pointerdown", (event) => {
    drag = event.button === 0 ? { x: event.clientX, hasMoved: false } : null;
    element.setPointerCapture(event.pointerId);
    timeline.point(event);
  });
  element.addEventListener("pointermove", (event) => {
    if (drag && (drag.hasMoved || Math.abs(event.clientX - drag.x) > CLICK_SLACK)) {
      timeline.pan(timeline.placeOf(drag.x) - timeline.placeOf(event.clientX));
      drag = { x: event.clientX, hasMoved: true };
    }
    timeline.point(event);
  });
  element.addEventListener("pointerup", (event) => {
    const [piece] = timeline.under(event).pieces;
    if (drag && !drag.hasMoved && piece) timeline.choose(choiceOf(piece));
  });
  element.addEventListener("lostpointercapture", () => {
    drag = null;
  });
  element.addEventListener("pointerleave", (event) => {
    if (event.pointerType !== "touch") timeline.point(null);
  });
  element.addEventListener("dblclick", (event) =>
    timeline.zoom(0.25, timeline.placeOf(event.clientX)),
  );
  element.addEventListener("wheel", (event) => turnWheel(timeline, event), { passive: false });
}

/**
 * Returns all that goes on the page.
 * @param {Timeline} timeline
 */
function addControls(timeline) {
  listenToKeys(timeline);
  listenToPointer(timeline);
  new ResizeObserver(() => timeline.redraw()).observe(timeline.axis);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => timeline.redraw());
  const { work } = timeline;
  const tools = make(
    "div",
    "tools",
    button("Zoom in", () => timeline.zoom(0.5)),
    button("Zoom out", () => timeline.zoom(2)),
    ...(work ? [button("The work", () => timeline.show(work))] : []),
    button("All", () => timeline.show(timeline.extent)),
    timeline.status,
    timeline.chosen,
  );
  return [tools, timeline.element, make("p", "note", HELP)];
}
