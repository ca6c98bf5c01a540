// Makes a page repeatable for its baseline screenshot. All of it lies dormant until the isolated world asks for it.
//
// A page is measured on the real clock, since a false one would cause hydration faults and hide layout shifts. It is
// only watched for whether time matters to it. Where it does, it is loaded once more, on a clock that we turn by hand.

/** A timer that is longer than this closes a toast or ends a session. It is no part of how the page first looks. */
const LONG_TIMER_MS = 3000;
const RealDate = Date;
const { getTime } = Date.prototype;

/** Mulberry32. `crypto` is left alone: an app may rely on its values being unique. */
answers.seedRandomness = (seed) => {
  let state = seed;
  intercept(Math, "random", () => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  });
};

/** Calls `around(format, date)` wherever `Intl` formats a date. */
function interceptDateFormats(around) {
  const formats = Intl.DateTimeFormat.prototype;
  const descriptor = Object.getOwnPropertyDescriptor(formats, "format");
  intercept(descriptor, "get", (original, self) => (date) => around(apply(original, self, []), date));
  Reflect.defineProperty(formats, "format", descriptor);
  intercept(formats, "formatToParts", (original, self, [date]) => around(original.bind(self), date));
}

let hasReadCalendar = false;
/** The frames that have been asked for, each with the time at which its loop began. */
const awaitedFrames = new Map();

answers.watchTime = () => {
  // A date that is written in the source falls on a whole minute, and one that is counted from the present does not.
  const note = (time) => (hasReadCalendar ||= time % 60000 > 0 || Math.abs(time - RealDate.now()) < 60000);
  // The year alone is what every footer asks for. It is left out of the comparison instead.
  const readers = /^get(UTC)?(Month|Date|Day|Hours|Minutes|Seconds|Milliseconds)$|^to\w*String$/;
  for (const name of Object.getOwnPropertyNames(RealDate.prototype).filter((one) => readers.test(one))) {
    intercept(RealDate.prototype, name, (original, self, args) => {
      const result = apply(original, self, args);
      note(apply(getTime, self, []));
      return result;
    });
  }
  interceptDateFormats((format, date) => {
    note(date instanceof RealDate ? apply(getTime, date, []) : typeof date === "number" ? date : RealDate.now());
    return format(date);
  });
  intercept(window, "requestAnimationFrame", (original, _self, [callback]) => {
    if (typeof callback !== "function") return apply(original, window, [callback]);
    const paint = (time) => {
      awaitedFrames.delete(id);
      callback(time);
    };
    const id = apply(original, window, [paint]);
    awaitedFrames.set(id, loopStart ?? now());
    return id;
  });
  intercept(window, "cancelAnimationFrame", (original, _self, args) => {
    awaitedFrames.delete(args[0]);
    return apply(original, window, args);
  });
};

answers.hasYoungFrames = () => [...awaitedFrames.values()].some((start) => now() - start < ENDLESS_FRAMES_MS);

/** The ways in which a load at another time, or on a slower machine, could have ended in another picture. */
answers.timeDependence = () => ({
  calendar: hasReadCalendar,
  frames: awaitedFrames.size > 0,
  timers:
    hasFiredLate ||
    [...pendingTimers.values()].some((timer) => !timer.isSlowLoop && !(Number(timer.delay) > LONG_TIMER_MS)),
});

/** As in a browser. It also brings a loop of timers without a delay to an end. */
const SHORTEST_DELAY_MS = 4;
/** A script that reads a standing clock this often is waiting for it to move. */
const BUSY_WAIT_READS = 200000;
/** Painting a canvas without a GPU is slow, so a page that has one gets fewer frames. */
const FRAME_MS = { plain: 16, canvas: 250 };

const handClock = { elapsed: 0, reads: 0, lastId: 1e6 };
/** @type {Map<number, {due: number, run: () => void, every?: number, isLong?: boolean}>} */
const handTimers = new Map();

const readHandClock = () => handClock.elapsed + Math.max(0, (handClock.reads += 1) - BUSY_WAIT_READS);

function schedule(timer) {
  handTimers.set((handClock.lastId += 1), timer);
  return handClock.lastId;
}

answers.stopClock = (start) => {
  const present = () => start + readHandClock();
  intercept(RealDate, "now", present);
  intercept(Performance.prototype, "now", readHandClock);
  interceptDateFormats((format, date) => format(date === undefined ? present() : date));
  window.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    apply: () => String(new RealDate(present())),
    construct: (target, args, kind) => Reflect.construct(target, args.length ? args : [present()], kind),
  });

  for (const name of ["setTimeout", "setInterval"]) {
    intercept(window, name, (original, _self, [handler, wanted, ...rest]) => {
      if (typeof handler !== "function") return apply(original, window, [handler, wanted, ...rest]);
      const delay = Math.max(Number(wanted) || 0, SHORTEST_DELAY_MS);
      const every = name === "setInterval" ? delay : undefined;
      const isLong = every ? delay >= SLOW_LOOP_MS : delay > LONG_TIMER_MS;
      return schedule({ due: handClock.elapsed + delay, run: () => apply(handler, window, rest), every, isLong });
    });
  }
  intercept(window, "requestAnimationFrame", (_original, _self, [callback]) => {
    const length = document.querySelector("canvas") ? FRAME_MS.canvas : FRAME_MS.plain;
    const due = (Math.floor(handClock.elapsed / length) + 1) * length;
    return schedule({ due, run: () => callback(due) });
  });
  for (const name of ["clearTimeout", "clearInterval", "cancelAnimationFrame"]) {
    intercept(window, name, (original, _self, args) => {
      if (!handTimers.delete(Number(args[0]))) apply(original, window, args);
    });
  }
};

/** Runs the next timer that is due by `until`, and tells whether there was one. If not, the clock goes on to there. */
answers.tickClock = ({ until, withLong }) => {
  const due = [...handTimers].filter(([, timer]) => timer.due <= until && (withLong || !timer.isLong));
  const [id, timer] = due.reduce((first, other) => (other[1].due < first[1].due ? other : first), due[0]) ?? [];
  Object.assign(handClock, { elapsed: Math.max(handClock.elapsed, timer?.due ?? until), reads: 0 });
  if (!timer) return false;
  if (timer.every) timer.due = handClock.elapsed + timer.every;
  else handTimers.delete(id);
  queueMicrotask(timer.run);
  return true;
};
