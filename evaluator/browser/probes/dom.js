// The files of this folder run in an isolated world, which the page's scripts can neither see nor alter.
// They share one global scope. This one walks the page as it is rendered: through slots, open shadow roots and
// same-origin frames.

/** Set from `limits.elements`. */
let maxElements = 20000;
const computedStyles = new WeakMap();

/** @returns {CSSStyleDeclaration} A live object, so it is safe to keep. */
function styleOf(element) {
  let style = computedStyles.get(element);
  if (!style) computedStyles.set(element, (style = getComputedStyle(element)));
  return style;
}

/** @returns {any} */
function parentOf(node) {
  const parent = node.assignedSlot ?? node.parentElement;
  if (parent) return parent;
  const root = node.parentNode;
  if (root?.nodeType === Node.DOCUMENT_NODE) return root === document ? null : root.defaultView?.frameElement;
  return root?.host ?? null;
}

/** The element and its ancestors, innermost first, up to but without `end`. */
function lineage(element, end = null) {
  const found = [];
  for (let node = element; node && node !== end; node = parentOf(node)) found.push(node);
  return found;
}

function holds(ancestor, node) {
  while (node && node !== ancestor) node = parentOf(node);
  return Boolean(node);
}

/** `Element.closest`, across shadow roots and frames. */
function nearest(element, selector) {
  while (element && !element.matches(selector)) element = parentOf(element);
  return element ?? null;
}

function renderedChildren(element) {
  if (element.localName === "iframe") return [element.contentDocument?.documentElement].filter(Boolean);
  if (element.shadowRoot) return element.shadowRoot.childNodes;
  const assigned = element.localName === "slot" ? element.assignedNodes() : [];
  return assigned.length ? assigned : element.childNodes;
}

const OPAQUE_TO_WALK = new Set(["svg", "select", "textarea", "canvas", "video", "audio", "object", "noscript", "math"]);

/** Every element that is not under `display: none`, and every text in those, in document order. */
function walkPage() {
  const elements = [];
  const texts = [];
  const pending = /** @type {any[]} */ ([document.documentElement].filter(Boolean));
  while (pending.length && elements.length < maxElements) {
    const node = pending.pop();
    if (node.nodeType === Node.TEXT_NODE && node.data.trim()) texts.push(node);
    if (node.nodeType !== Node.ELEMENT_NODE || styleOf(node).display === "none") continue;
    elements.push(node);
    if (OPAQUE_TO_WALK.has(node.localName)) continue;
    const closed = node.localName === "details" && !node.open;
    const children = closed ? node.querySelectorAll(":scope > summary") : renderedChildren(node);
    for (let index = children.length - 1; index >= 0; index -= 1) pending.push(children[index]);
  }
  return { elements, texts, truncated: pending.length > 0 };
}

/** The document, with the shadow roots and frame documents that are rendered in it. */
function allRoots() {
  const all = document.getElementsByTagName("*");
  const isNested = document.querySelector("iframe") || Array.prototype.some.call(all, (element) => element.shadowRoot);
  if (!isNested) return all.length ? [document] : [];
  return [...new Set(walkPage().elements.map((element) => element.getRootNode()))];
}

/** Applies CSS to every root without touching the DOM. Returns the function that takes it away. */
function applyStyles(css) {
  const applied = allRoots().map((root) => {
    const sheet = new (root.ownerDocument ?? root).defaultView.CSSStyleSheet();
    sheet.replaceSync(css);
    root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
    return [root, sheet];
  });
  return () => {
    for (const [root, sheet] of applied) root.adoptedStyleSheets = root.adoptedStyleSheets.filter((s) => s !== sheet);
  };
}

/** Remembers a function's answers by its argument, until the page may have changed. */
const memories = [];
function remembered(compute) {
  const memory = new Map();
  memories.push(memory);
  return (key) => {
    if (!memory.has(key)) memory.set(key, compute(key));
    return memory.get(key);
  };
}

/** The last `survey`, for as long as nothing has changed or scrolled. */
let lastSurvey = null;

function forgetAll() {
  lastSurvey = null;
  for (const memory of memories) memory.clear();
}

/** Puts a question to the scripts in `page-world/`, in the frame of `target`. */
function askPage(question, argument = null, target = /** @type {any} */ (document)) {
  const view = (target.ownerDocument ?? target).defaultView;
  let answer = null;
  const receive = (event) => (answer = JSON.parse(event.detail));
  view.addEventListener("evaluator:answer", receive, true);
  const detail = JSON.stringify({ question, argument });
  target.dispatchEvent(new CustomEvent("evaluator:ask", { detail, composed: true }));
  view.removeEventListener("evaluator:answer", receive, true);
  return answer;
}

/** The first of `values` for each key, at most `each` a key. */
function sampleBy(values, keyOf, each = 1) {
  const counts = new Map();
  return values.filter((value) => {
    const key = keyOf(value);
    counts.set(key, (counts.get(key) ?? 0) + 1);
    return counts.get(key) <= each;
  });
}
