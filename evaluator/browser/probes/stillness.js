// Brings a page to a standstill that is the same in every run, for the screenshots that are held against baselines.

/** An image or a video that takes longer than this to get ready is pictured as it is. */
const MEDIA_PATIENCE_MS = 2000;
/** The end of one animation may start the next. */
const ANIMATION_ROUNDS = 4;
const TASK_PATIENCE_MS = 500;

/** @type {Array<() => void>} */
const stillnessUndos = [];

function finishAnimations() {
  const hasEnd = (animation) => animation.playbackRate && animation.effect?.getComputedTiming().endTime < Infinity;
  const finite = runningAnimations().filter(hasEnd);
  for (const animation of finite) animation.finish();
  return finite.length > 0;
}

/** Frameworks answer a timer in tasks of their own, and this one waits behind those. A busy page may never let it run. */
const afterOtherTasks = () =>
  new Promise((resolve) => {
    const limit = setTimeout(resolve, TASK_PATIENCE_MS);
    /** @type {any} */ (window).scheduler.postTask(() => resolve(clearTimeout(limit)), { priority: "background" });
  });

/** Turns the stopped clock of each frame to `until`, a timer at a time. Tells whether anything came of it. */
async function turnClock(until, withLong) {
  let hasMoved = finishAnimations();
  if (hasMoved) await nextFrame();
  while (tellAllFrames("tickClock", { until, withLong }).includes(true)) {
    hasMoved = true;
    await afterOtherTasks();
  }
  return hasMoved;
}

function rewindVideo(video) {
  const { paused, currentTime } = video;
  if (!video.played.length && paused) return null;
  stillnessUndos.push(() => {
    video.currentTime = currentTime;
    if (!paused) video.play().catch(() => {});
  });
  video.pause();
  video.currentTime = 0;
  return new Promise((resolve) => video.addEventListener("seeked", resolve, { once: true }));
}

const hasFirstFrame = (video) =>
  video.autoplay && !video.error && video.networkState === video.NETWORK_LOADING && video.readyState < 2
    ? new Promise((resolve) => video.addEventListener("loadeddata", resolve, { once: true }))
    : Promise.resolve();

async function stillMedia() {
  const byName = Map.groupBy(walkPage().elements, (element) => element.localName);
  const videos = (byName.get("video") ?? []).map((video) => hasFirstFrame(video).then(() => rewindVideo(video)));
  // An image that is decoded off the main thread is left blank in the first picture of its part of the page.
  const images = (byName.get("img") ?? []).filter((image) => image.complete).map((image) => image.decode());
  const patience = new Promise((resolve) => setTimeout(resolve, MEDIA_PATIENCE_MS));
  await Promise.race([Promise.allSettled([...videos, ...images]), patience]);
}

/** Finite animations go to their end; endless ones, and videos, to their start. `moveOn` lets the page go again. */
async function standStill() {
  knownRoots = allRoots();
  const scrolledTo = { left: scrollX, top: scrollY };
  scrollTo({ left: 0, top: 0, behavior: "instant" });
  stillnessUndos.push(() => scrollTo({ ...scrolledTo, behavior: "instant" }));
  if (document.activeElement !== document.body) {
    stillnessUndos.push(applyStyles("* { caret-color: transparent !important }"));
  }
  await stillMedia();
  for (let round = 0; round < ANIMATION_ROUNDS; round += 1) {
    await nextFrame();
    await afterOtherTasks();
    if (!finishAnimations()) break;
  }
  for (const animation of runningAnimations()) {
    animation.currentTime = Math.max(0, animation.effect?.getTiming().delay ?? 0);
  }
  freeze();
}

function moveOn() {
  for (const undo of stillnessUndos.splice(0)) undo();
  thaw();
}

/** Our own scrolling may have set a script's animation going, which would pass for one that never ends. */
async function awaitLastFrames() {
  const start = performance.now();
  await nextFrame();
  while (tellAllFrames("hasYoungFrames").includes(true) && performance.now() - start < TWEEN.longestMs)
    await nextPoll();
}

const dependsOnTime = () => tellAllFrames("timeDependence").some((ways) => ways && Object.values(ways).includes(true));

/** How much of the page's large panels is scrolled out of sight, where the page itself hardly scrolls. */
function foldedHeight() {
  if (pageSize().height > innerHeight * 1.25) return 0;
  const panels = mainScrollers().filter((scroller) => scroller !== document.scrollingElement);
  return Math.max(0, ...panels.map((panel) => panel.scrollHeight - panel.clientHeight));
}
