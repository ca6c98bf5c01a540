// Watches the page from its first moment: layout shifts, changes of the DOM, and whether it has come to rest.

/** A node that changed in this many frames keeps changing, as a clock or a typewriter does. Rest does not wait for it. */
const RESTLESS_AFTER = 4;
const QUIET_MS = 40;
const SLOW_SCRIPT_MS = 250;
/** A busy machine shows the first frame well after the page made it, and a blank page never shows one. */
const FIRST_PAINT_MS = 1000;

/** `parsed` is the end of the first frame after the document's own scripts have run. */
const activity = {
  records: 0,
  lastChange: 0,
  changes: 0,
  refusals: 0,
  scrolls: 0,
  shifts: [],
  firstInput: Infinity,
  parsed: 0,
  hasPainted: false,
};
/** @type {WeakMap<Node, {frames: number, at: number}>} */
const changeCounts = new WeakMap();
/** The nodes that are known to change with no action of ours. */
const changedUnasked = new WeakSet();
/** "acting" from our action until its answer is read, and "watching" while we learn what changes by itself. */
let phase = "idle";
/** The elements whose attributes have changed since we began to scroll, or to act. */
const restyledSinceReading = new WeakSet();
let isHushed = false;

/** A script that animates an element's style is waited for this long, and this often, since it may never end. */
const TWEEN = { longestMs: 900, gapMs: 250, most: 3 };
/** @type {WeakMap<Node, {count: number, since: number, at: number}>} */
const tweens = new WeakMap();

function isTweening(element, time) {
  const last = tweens.get(element) ?? { count: 0, since: 0, at: -Infinity };
  const tween = time - last.at > TWEEN.gapMs ? { count: last.count + 1, since: time } : last;
  tweens.set(element, { ...tween, at: time });
  return tween.count <= TWEEN.most && time - tween.since < TWEEN.longestMs;
}

function noteChanges(records) {
  if (records.length) lastSurvey = null;
  activity.records += records.length;
  const time = performance.now();
  for (const { target, type, attributeName, oldValue } of records) {
    if (type === "attributes" && target.getAttribute(attributeName) === oldValue) continue;
    if (type === "attributes" && (beforeReading || turn)) restyledSinceReading.add(target);
    if (attributeName === "style" && isTweening(target, time)) activity.lastChange = time;
    const count = changeCounts.get(target) ?? { frames: 0, at: -Infinity };
    if (time - count.at > 10)
      changeCounts.set(target, { frames: time - count.at > 1500 ? 1 : count.frames + 1, at: time });
    if (count.frames < RESTLESS_AFTER) activity.lastChange = time;
    const runsOn = phase === "idle" && isHushed && count.frames >= RESTLESS_AFTER && time - count.at < 250;
    if (phase === "watching" || runsOn) changedUnasked.add(target);
    if (phase === "acting" && !changedUnasked.has(target)) activity.changes += 1;
  }
}

const changeObserver = new MutationObserver(noteChanges);
const watchedRoots = new WeakSet();

function watchRoot(root) {
  if (watchedRoots.has(root)) return;
  watchedRoots.add(root);
  changeObserver.observe(root, { subtree: true, childList: true, characterData: true, attributeOldValue: true });
  root.addEventListener("invalid", () => (activity.refusals += 1), true);
  for (const type of ["toggle", "close", "change", "reset"])
    root.addEventListener(type, () => (activity.changes += 1), true);
  root.addEventListener(
    "scroll",
    () => Object.assign(activity, { lastChange: performance.now(), scrolls: activity.scrolls + 1 }),
    true,
  );
}

function noteShifts(entries, weight = 1, delay = 0) {
  for (const entry of entries) {
    const sources = entry.sources.map((source) => ({
      node: source.node,
      before: asBox(source.previousRect),
      after: asBox(source.currentRect),
    }));
    const time = entry.startTime + delay;
    // Chromium also flags shifts after its own start-up, so the flag is believed only once we have sent input.
    const afterInput = entry.hadRecentInput && time >= activity.firstInput;
    activity.shifts.push({ time, value: entry.value * weight, after_input: afterInput, scroll: scrollY, sources });
  }
}

const shiftObserver = new PerformanceObserver((list) => noteShifts(list.getEntries()));

if (window === window.top) {
  watchRoot(document);
  shiftObserver.observe({ type: "layout-shift", buffered: true });
  new PerformanceObserver(() => (activity.hasPainted = true)).observe({ type: "paint", buffered: true });
  const noteParsed = () => (activity.parsed = performance.now());
  document.addEventListener("DOMContentLoaded", () => requestAnimationFrame(() => requestAnimationFrame(noteParsed)));
}

/**
 * Whether a shift came of a paint that beat the page's own scripts. On an idle machine they win and nothing moves, so
 * such a shift tells of the machine, unless the server held a script back.
 */
function comesOfRace({ time }) {
  const wasHeldBack = (entry) =>
    entry.initiatorType === "script" &&
    entry.responseEnd < time &&
    (entry.requestStart ? entry.responseStart - entry.requestStart : entry.duration) > SLOW_SCRIPT_MS;
  const [page] = /** @type {any[]} */ (performance.getEntriesByType("navigation"));
  const wasStreamed = page && page.responseEnd - page.responseStart > SLOW_SCRIPT_MS;
  return time < activity.parsed && !wasStreamed && !performance.getEntriesByType("resource").some(wasHeldBack);
}

/** The shifts so far. Those of a frame count by its share of the screen. */
function takeShifts() {
  noteShifts(shiftObserver.takeRecords());
  for (const frame of walkPage().elements.filter((element) => element.contentDocument)) {
    const observer = new frame.contentWindow.PerformanceObserver(() => {});
    observer.observe({ type: "layout-shift", buffered: true });
    const delay = frame.contentWindow.performance.timeOrigin - performance.timeOrigin;
    noteShifts(observer.takeRecords(), shareIn(screenRect(), rectOf(frame)), delay);
    observer.disconnect();
  }
  if (activity.shifts.length) forgetAll();
  const named = ({ node, ...boxes }) => ({
    ...boxes,
    element: node?.isConnected && holderOf(node)?.matches ? describe(node) : null,
  });
  return activity.shifts
    .splice(0, 500)
    .filter((shift) => !followsScrolling(shift) && !comesOfRace(shift))
    .map((shift) => ({ ...shift, sources: shift.sources.map(named) }));
}

const nextFrame = () => new Promise((resolve) => requestAnimationFrame(resolve));
/** Frameworks render in many short tasks, and the browser is idle only once those are done. */
const nextIdle = () => new Promise((resolve) => requestIdleCallback(resolve, { timeout: 250 }));

/** Looking again at a condition that is not met yet needs no frame, and frames are costly without a GPU. */
const nextPoll = () => new Promise((resolve) => setTimeout(resolve, 20));

/** Those in shadow roots are not listed by the document. */
function runningAnimations() {
  const all = knownRoots.flatMap((root) => root.getAnimations());
  return all.filter((animation) => animation.playState === "running" && animation.timeline instanceof DocumentTimeline);
}

let knownRoots = /** @type {any[]} */ ([document]);

/** An endless animation has no end to wait for, and repaints the page for ever. One that moves the layout runs on. */
function stillEndlessAnimations() {
  for (const animation of runningAnimations()) {
    const isEndless = animation.playbackRate && animation.effect?.getTiming().iterations === Infinity;
    if (isEndless && !/"(height|margin\w*|padding\w*)":/.test(JSON.stringify(animation.effect.getKeyframes()))) {
      animation.playbackRate = 0;
      animation.currentTime = Math.max(0, animation.effect.getTiming().delay);
    }
  }
}

function isBusy(horizonMs, hurries) {
  const endsSoon = (animation) => {
    const left =
      (Number(animation.effect?.getComputedTiming().endTime) - animation.currentTime) / animation.playbackRate;
    return Math.abs(left) <= horizonMs;
  };
  const ending = runningAnimations().filter(endsSoon);
  if (hurries) for (const animation of ending) animation.finish();
  const documents = knownRoots.filter((root) => root.defaultView);
  return (
    documents.some((owner) => owner.fonts.status === "loading" || askPage("timers", horizonMs, owner)?.due > 0) ||
    ending.length > 0 ||
    (!activity.hasPainted && performance.now() - activity.parsed < FIRST_PAINT_MS) ||
    (horizonMs > 0 && performance.now() - activity.lastChange < QUIET_MS)
  );
}

/**
 * Waits for rest, but no longer than `sliceMs`, and tells whether it came.
 * Timers and animations that end within `horizonMs` are waited for; later ones are not part of what is going on.
 * In a hurry those animations are taken to their end, which leads to the same state without painting the way there.
 */
async function comeToRest(horizonMs, sliceMs, hurries = false) {
  const start = performance.now();
  if (document.readyState === "loading") {
    await nextIdle();
    return false;
  }
  knownRoots = allRoots();
  knownRoots.forEach(watchRoot);
  let calmRounds = 0;
  for (let rounds = 0; calmRounds < 2; rounds += 1) {
    if (performance.now() - start > sliceMs && !calmRounds) return false;
    if (calmRounds) await nextFrame();
    await (calmRounds ? nextIdle() : rounds ? nextPoll() : nextFrame());
    stillEndlessAnimations();
    calmRounds = isBusy(horizonMs - (performance.now() - start), hurries) ? 0 : calmRounds + 1;
    forgetAll();
  }
  return true;
}

const tellAllFrames = (question, argument) =>
  knownRoots.filter((root) => root.defaultView).map((owner) => askPage(question, argument, owner));

/** Whether a timer may yet change the page within the given time. */
const hasTimers = (withinMs) => tellAllFrames("timers", withinMs).some((timers) => timers?.due || timers?.recurring);

/** Waits for the DOM to change, but no longer than `limitMs`. */
async function nextChange(limitMs) {
  const [start, last] = [performance.now(), activity.lastChange];
  while (activity.lastChange === last && performance.now() - start < limitMs) await nextPoll();
  forgetAll();
}

/** Holds back, or lets go, the timers that are running now. Those that are set from now on run as usual. */
function hush(on) {
  isHushed = on;
  tellAllFrames("hush", on);
}

let pausedAnimations = [];

/** Stops everything that moves, so that several screenshots show one moment. */
function freeze() {
  tellAllFrames("freeze", true);
  pausedAnimations = runningAnimations();
  forgetAll();
  for (const animation of pausedAnimations) {
    // An endless fade is caught at its most opaque key frame, so that each run sees the same.
    const frames = animation.effect.getKeyframes().filter((frame) => "opacity" in frame);
    const { duration, iterations, delay } = animation.effect.getComputedTiming();
    animation.pause();
    if (frames.length && iterations === Infinity) {
      const clearest = frames.reduce((best, frame) => (Number(frame.opacity) > Number(best.opacity) ? frame : best));
      animation.currentTime = delay + Math.min(clearest.computedOffset, 0.999) * duration;
    }
  }
}

function thaw() {
  paintLettering(null);
  for (const animation of pausedAnimations.splice(0)) if (animation.playState === "paused") animation.play();
  tellAllFrames("freeze", false);
}
