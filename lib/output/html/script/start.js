// Puts one timeline in the place of the still charts, and ties the rest of the page to it.

/**
 * That of several GPUs goes before their parts, with their notes on thinning.
 * @param {HTMLElement[]} sources
 */
function placeTimeline(sources) {
  const gpus = sources.map(readGpu);
  const timeline = new Timeline(gpus);
  const section = make("section", "", make("h2", "", "Timeline"), ...addControls(timeline));
  const sections = sources.flatMap((source) => source.closest("section") ?? []);
  sections.forEach((old, i) => {
    const [note] = all(".thinning", old);
    if (note.textContent && gpus.length > 1) note.prepend(`${gpus[i].title}: `);
    if (note.textContent) section.append(note);
  });
  (document.querySelector("nav.gpus") ?? sections[0]).after(section);
  for (const old of sections) old.remove();
  section.id = "timeline";
  return timeline;
}

/** @param {Timeline} timeline */
function linkToTimeline(timeline) {
  for (const element of all(":is(li, g, span)[data-name]")) {
    const { name = "" } = element.dataset;
    onActivation(element, () => {
      timeline.choose({ label: name, name });
      timeline.scrollIntoView();
    });
  }
  for (const element of all("[data-frame]")) {
    // Each swapchain has a frame of that number, and a finding is about a slow one.
    const frames = timeline.find((piece) => piece.frame === Number(element.dataset.frame));
    const [frame] = frames.sort((one, other) => other.busy - one.busy);
    if (frame)
      onActivation(element, () => {
        timeline.choose(choiceOf(frame));
        timeline.reveal();
      });
  }
}

function start() {
  const sources = all(".tracks");
  const timeline = sources.length ? placeTimeline(sources) : null;
  if (timeline) linkToTimeline(timeline);
  for (const data of all(".rows")) enlivenTable(data, timeline);
}

start();
