// Knows which timers are pending, so that settling needs no fixed sleep, and can hold them back while we measure.

/** @type {Map<number, {due: number, delay: unknown, recurring: boolean, isSlowLoop?: boolean, era: number}>} */
const pendingTimers = new Map();
/** When a timer with the same code last fired. One that is set again at once is a loop, not a step of loading. */
const lastFired = new Map();
const LOOP_GAP_MS = 120;
const originalSetTimeout = window.setTimeout;

let era = 0;
/** Timers of earlier eras are held back: clocks, polls and carousels that ran before our action. */
let heldBeforeEra = 0;
let frozen = false;
/** @type {Array<() => void>} */
let heldCalls = [];

/** A slow loop turns a carousel. It waits until it is let go, so that every run sees the same slide. */
const SLOW_LOOP_MS = 2000;
let slowLoopsRun = false;
/** Whether a slow loop or a long timer has fired, which on a faster machine it might not have. */
let hasFiredLate = false;

const isHeld = (timer) => frozen || timer.era < heldBeforeEra || (timer.isSlowLoop && !slowLoopsRun);

function timerIdentity(handler, delay) {
  const source = apply(Function.prototype.toString, handler, []);
  return source.includes("[native code]") ? `native ${delay}` : source.slice(0, 300);
}

intercept(window, "setTimeout", (original, _self, [handler, delay, ...rest]) => {
  if (typeof handler !== "function") return apply(original, window, [handler, delay, ...rest]);
  const identity = timerIdentity(handler, delay);
  const earlier = lastFired.get(identity);
  const rounds = earlier && now() - earlier.at < LOOP_GAP_MS ? earlier.rounds + 1 : 0;
  const timer = { due: now() + (Number(delay) || 0), delay, recurring: rounds >= (delay >= 500 ? 1 : 3), era };
  const fire = () => {
    if (!pendingTimers.has(id)) return;
    if (isHeld(timer)) return void heldCalls.push(fire);
    pendingTimers.delete(id);
    lastFired.set(identity, { at: now(), rounds });
    hasFiredLate ||= delay > LONG_TIMER_MS;
    apply(handler, window, rest);
  };
  const id = apply(original, window, [fire, delay]);
  pendingTimers.set(id, timer);
  return id;
});

intercept(window, "setInterval", (original, _self, [handler, delay, ...rest]) => {
  if (typeof handler !== "function") return apply(original, window, [handler, delay, ...rest]);
  const isSlowLoop = delay >= SLOW_LOOP_MS && !era;
  const timer = { due: now() + (Number(delay) || 0), delay, recurring: true, isSlowLoop, era };
  const fire = () => {
    if (isHeld(timer)) return;
    hasFiredLate ||= delay >= SLOW_LOOP_MS;
    apply(handler, window, rest);
  };
  const id = apply(original, window, [fire, delay]);
  pendingTimers.set(id, timer);
  return id;
});

for (const name of ["clearTimeout", "clearInterval"]) {
  intercept(window, name, (original, _self, args) => {
    pendingTimers.delete(Number(args[0]));
    return apply(original, window, args);
  });
}

/** A loop of frames that has run this long is taken to be endless, and gets ten frames a second to spare the CPU. */
const ENDLESS_FRAMES_MS = 1500;
const SLOW_FRAME_MS = 100;
/** When the loop of frames began whose callback is running now. */
let loopStart = null;
/** The starts of the loops that paint a canvas. No probe looks into one, so they are slowed from the start. */
const canvasLoops = new Set();
const slowedFrames = new Set();

intercept(window, "requestAnimationFrame", (original, _self, [callback]) => {
  if (typeof callback !== "function") return apply(original, window, [callback]);
  const start = loopStart ?? now();
  const paint = (time) => {
    if (frozen) return void heldCalls.push(() => paint(now()));
    loopStart = start;
    try {
      callback(time);
    } finally {
      loopStart = null;
    }
  };
  const putOff = () => {
    const resume = () => slowedFrames.delete(id) && paint(now());
    slowedFrames.add(id);
    apply(originalSetTimeout, window, [resume, SLOW_FRAME_MS]);
  };
  const isSlowed = now() - start > ENDLESS_FRAMES_MS || canvasLoops.has(start);
  const id = apply(original, window, [isSlowed ? putOff : paint]);
  return id;
});

intercept(window, "cancelAnimationFrame", (original, _self, args) => {
  slowedFrames.delete(args[0]);
  return apply(original, window, args);
});

function runHeldCalls() {
  const calls = heldCalls;
  heldCalls = [];
  for (const call of calls) queueMicrotask(call);
}

answers.timers = (withinMs) => {
  const live = [...pendingTimers.values()].filter((timer) => !isHeld(timer));
  return {
    due: live.filter((timer) => !timer.recurring && timer.due <= now() + withinMs).length,
    waiting: [...pendingTimers.values()].filter((timer) => !timer.recurring && timer.due <= now() + withinMs).length,
    recurring: live.filter((timer) => timer.recurring).length,
  };
};

answers.hush = (on) => {
  era += 1;
  heldBeforeEra = on ? era : 0;
  slowLoopsRun = !on;
  lastFired.clear();
  runHeldCalls();
};

answers.freeze = (on) => {
  frozen = on;
  runHeldCalls();
};

// A screenshot of the whole page is announced as a resizing of the window, though the page keeps its size.
apply(listen, window, ["resize", (event) => frozen && event.isTrusted && event.stopImmediatePropagation(), true]);
