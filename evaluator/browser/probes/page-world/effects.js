// Notices what a click does outside the DOM, and who listens for clicks.

/** @type {Set<string>} */
const effects = new Set();
/** What a loop of frames does that was running before this moment is no answer to our click. */
let listeningSince = 0;
const globals = /** @type {any} */ (window);

for (const [effect, owner, names] of [
  ["clipboard", globals.Clipboard?.prototype, ["writeText", "write", "readText", "read"]],
  ["clipboard", Document.prototype, ["execCommand"]],
  ["window", window, ["open", "close", "postMessage", "showOpenFilePicker", "showSaveFilePicker"]],
  ["window", Element.prototype, ["requestFullscreen", "requestPointerLock"]],
  ["window", HTMLInputElement.prototype, ["showPicker"]],
  ["print", window, ["print"]],
  ["history", History.prototype, ["pushState", "replaceState", "back", "forward", "go"]],
  ["scroll", window, ["scroll", "scrollTo", "scrollBy"]],
  ["scroll", Element.prototype, ["scroll", "scrollTo", "scrollBy", "scrollIntoView"]],
  ["animation", Element.prototype, ["animate"]],
  ["media", HTMLMediaElement.prototype, ["play", "pause"]],
  ["media", globals.AudioScheduledSourceNode?.prototype, ["start", "stop"]],
  ["media", globals.AudioBufferSourceNode?.prototype, ["start"]],
  ["media", globals.SpeechSynthesis?.prototype, ["speak", "cancel"]],
  ["device", Navigator.prototype, ["share", "vibrate"]],
  ["device", globals.Geolocation?.prototype, ["getCurrentPosition", "watchPosition"]],
  ["device", globals.MediaDevices?.prototype, ["getUserMedia", "getDisplayMedia"]],
  ["device", globals.Notification, ["requestPermission"]],
  ["message", WebSocket.prototype, ["send"]],
  ["message", Worker.prototype, ["postMessage"]],
  ["canvas", CanvasRenderingContext2D.prototype, ["clearRect", "fillRect", "putImageData"]],
  ["storage", Storage.prototype, ["setItem", "removeItem", "clear"]],
  ["storage", IDBObjectStore.prototype, ["put", "add", "delete", "clear"]],
]) {
  for (const name of names) {
    intercept(owner, name, (original, self, args) => {
      if (loopStart === null || loopStart > listeningSince) effects.add(effect);
      if (effect === "canvas" && loopStart !== null) canvasLoops.add(loopStart);
      return apply(original, self, args);
    });
  }
}

answers.takeEffects = () => {
  const taken = [...effects];
  effects.clear();
  listeningSince = now();
  return taken;
};

const PRESS_EVENT = /^(click|dblclick|(mouse|pointer)(down|up)|touch(start|end))$/;
const HOVER_EVENT = /^(mouse|pointer)(enter|over)$/;
const WHEEL_EVENT = /^(mouse)?wheel$/;
const wheelListeners = new WeakSet();
const pressListeners = new WeakSet();
const hoverListeners = new WeakSet();

let watchesScrolling = false;
answers.watchesScrolling = () => watchesScrolling || Boolean(window.onscroll) || slowedFrames.size > 0;

intercept(IntersectionObserver.prototype, "observe", (original, self, args) => {
  watchesScrolling = true;
  return apply(original, self, args);
});

intercept(EventTarget.prototype, "addEventListener", (original, self, args) => {
  if (PRESS_EVENT.test(args[0])) pressListeners.add(self ?? window);
  watchesScrolling ||= args[0] === "scroll";
  if (WHEEL_EVENT.test(args[0])) wheelListeners.add(self ?? window);
  if (HOVER_EVENT.test(args[0])) hoverListeners.add(self ?? window);
  return apply(original, self, args);
});

/** Frameworks that listen once at the root keep each element's handlers in properties of the element. */
function handlesEvent(node, pattern, listeners) {
  const keys = Object.keys(node);
  const props = node[keys.find((key) => key.startsWith("__reactProps")) ?? ""] ?? {};
  const named = (name) => pattern.test(name.replace(/^(on|__|\$\$)/, "").toLowerCase());
  if (Object.keys(props).some((name) => named(name) && props[name]) || keys.some((key) => named(key) && node[key]))
    return true;
  if (keys.some((key) => key.startsWith("_reactListening"))) return false;
  // React gives elements an empty `onclick` of its own, so there the property says nothing.
  const inline = Object.keys(props).length ? [] : ["onclick", "onmousedown", "onmouseenter", "onmouseover", "onwheel"];
  return listeners.has(node) || inline.some((name) => named(name) && node[name]);
}

/** "own", "shared" where only an ancestor listens, or "none". */
function listenerFor(element, pattern, listeners) {
  for (let node = element; node; node = node.parentNode ?? node.host ?? node.defaultView) {
    if (handlesEvent(node, pattern, listeners)) return node === element ? "own" : "shared";
  }
  return "none";
}

answers.pressHandler = (_argument, element) => listenerFor(element, PRESS_EVENT, pressListeners);
answers.handlesWheel = (_argument, element) => listenerFor(element, WHEEL_EVENT, wheelListeners) !== "none";
answers.handlesHover = (_argument, element) => handlesEvent(element, HOVER_EVENT, hoverListeners);

answers.serverRenderer = () => {
  if (globals.__next_f || globals.__NEXT_DATA__) return "Next.js";
  if (globals.__NUXT__ || globals.useNuxtApp) return "Nuxt";
  if (globals.__remixContext || globals.__reactRouterContext) return "React Router";
  if (Object.keys(window).some((key) => key.startsWith("__sveltekit"))) return "SvelteKit";
  if (globals._$HY) return "Solid";
  if (document.querySelector("astro-island")) return "Astro";
  return document.querySelector("[ng-server-context]") ? "Angular" : null;
};

// Playwright turns the pop-up blocker off. In a person's browser, only a click or a key lets a page open a window.
intercept(window, "open", (original, self, args) => {
  const staysHere = ["_self", "_top", "_parent"].includes(args[1]) || (args[1] && args[1] in window.frames);
  return staysHere || navigator.userActivation.isActive ? apply(original, self, args) : null;
});
