// Which part of the page a person can bring into view by scrolling, and the scrolling itself.
//
// Scripts can scroll an `overflow: hidden` box and people cannot, so nothing here uses `scrollIntoView`.

const SIDES = /** @type {const} */ (["left", "top", "right", "bottom"]);

/**
 * A box that clips what is in it. For a document it is the viewport, and `element` is the root.
 * @typedef {{element: any, scroller: any, isViewport: boolean, x: string, y: string, outer: Clipper | null}} Clipper
 */

function containsFixed(element) {
  const style = styleOf(element);
  const properties = [
    style.transform,
    style.translate,
    style.scale,
    style.perspective,
    style.filter,
    style.backdropFilter,
  ];
  return (
    properties.some((value) => value !== "none") ||
    /transform|filter/.test(style.willChange) ||
    /paint|layout|strict|content/.test(style.contain)
  );
}

/** The element whose `overflow` applies to the viewport: the root, or the body where the root has none. */
function overflowSourceOf(owner) {
  const root = owner.documentElement;
  return styleOf(root).overflow === "visible" && owner.body ? owner.body : root;
}

const behaviourOf = (overflow) => ({ visible: "open", hidden: "cut", clip: "cut" })[overflow] ?? "scroll";

/** @returns {Clipper} */
function viewportClipper(owner, isFixed) {
  const style = styleOf(overflowSourceOf(owner));
  const frame = owner === document ? null : owner.defaultView.frameElement;
  const locked = isFixed || frame?.getAttribute("scrolling") === "no";
  const behaviour = (overflow) => (locked || behaviourOf(overflow) === "cut" ? "cut" : "scroll");
  return {
    element: owner.documentElement,
    scroller: owner.scrollingElement ?? owner.documentElement,
    isViewport: true,
    x: behaviour(style.overflowX),
    y: behaviour(style.overflowY),
    outer: frame && clipperAround(frame),
  };
}

/** The innermost clipper of an element's own box. A positioned box escapes those inside its containing block. */
const clipperAround = remembered((element) => {
  const owner = element.ownerDocument;
  const { position } = styleOf(element);
  const outside = owner === document ? null : owner.defaultView.frameElement;
  const ancestors = isInTopLayer(element) ? [] : lineage(parentOf(element), outside);
  const container = ancestors.find((node) => {
    if (position === "fixed") return containsFixed(node);
    return position !== "absolute" || styleOf(node).position !== "static" || containsFixed(node);
  });
  return container ? clipperWithin(container) : viewportClipper(owner, position === "fixed");
});

/** The innermost clipper of an element's content. @type {(element: any) => Clipper} */
const clipperWithin = remembered((element) => {
  const style = styleOf(element);
  const owner = element.ownerDocument;
  const outer = clipperAround(element);
  const belongsToViewport = element === owner.documentElement || element === overflowSourceOf(owner);
  if (belongsToViewport || /^(inline|contents|table-row.*)$/.test(style.display)) return outer;
  const contained = /paint|strict|content/.test(style.contain);
  const [x, y] = [style.overflowX, style.overflowY].map((value) =>
    behaviourOf(contained && value === "visible" ? "clip" : value),
  );
  return x === "open" && y === "open" ? outer : { element, scroller: element, isViewport: false, x, y, outer };
});

const clipperOf = (node) => (node.nodeType === Node.TEXT_NODE ? clipperWithin(parentOf(node)) : clipperAround(node));

/** @returns {Clipper[]} Innermost first. */
function clippersOf(node) {
  const chain = [];
  for (let clipper = clipperOf(node); clipper; clipper = clipper.outer) chain.push(clipper);
  return chain;
}

/** The opening through which a clipper shows its content. @returns {Rect} */
function portOf({ element, isViewport, x, y }) {
  if (isViewport) {
    const view = element.ownerDocument.defaultView;
    return placed({ left: 0, top: 0, right: view.innerWidth, bottom: view.innerHeight }, element);
  }
  const rect = rectOf(element);
  return {
    left: x === "open" ? -Infinity : rect.left + element.clientLeft,
    right: x === "open" ? Infinity : rect.right - element.clientLeft,
    top: y === "open" ? -Infinity : rect.top + element.clientTop,
    bottom: y === "open" ? Infinity : rect.bottom - element.clientTop,
  };
}

/** How far a person can still scroll it towards each side. */
function travelOf({ scroller, isViewport, x, y }) {
  const style = styleOf(isViewport ? (scroller.ownerDocument.body ?? scroller) : scroller);
  const reversed = (direction) => !isViewport && style.display.includes("flex") && style.flexDirection === direction;
  const along = (behaviour, room, position, startsAtEnd) => {
    if (behaviour !== "scroll") return [0, 0];
    const back = startsAtEnd ? room + position : position;
    return [back, room - back];
  };
  const mirrored = (style.direction === "rtl") !== reversed("row-reverse");
  const [left, right] = along(x, scroller.scrollWidth - scroller.clientWidth, scroller.scrollLeft, mirrored);
  const [top, bottom] = along(
    y,
    scroller.scrollHeight - scroller.clientHeight,
    scroller.scrollTop,
    reversed("column-reverse"),
  );
  return { left, top, right, bottom };
}

/**
 * The area of a clipper's content that some scrolling brings into view, with the clipper that ends it on each side.
 * @type {(clipper: Clipper | null) => {area: Rect, ends: Record<string, Clipper>}}
 */
const reachWithin = remembered((clipper) => {
  if (!clipper) return { area: EVERYWHERE, ends: {} };
  const outer = reachWithin(clipper.outer);
  const port = portOf(clipper);
  const area = intersection(port, outer.area);
  const ends = Object.fromEntries(SIDES.map((side) => [side, area[side] === port[side] ? clipper : outer.ends[side]]));
  if (areaOf(area) > 0) {
    const travel = travelOf(clipper);
    for (const side of SIDES) area[side] += (side === "left" || side === "top" ? -1 : 1) * travel[side];
  }
  return { area, ends };
});

/** The area in which a node is painted at the present scroll positions. The top window's edges count on request. */
function openingOf(node, { onScreen = true } = {}) {
  const clippers = clippersOf(node).filter((clipper) => onScreen || clipper.outer);
  return clippers.map(portOf).reduce(intersection, EVERYWHERE);
}

/** Scrolls as a person could, so that a point of the node comes to the given shares of each opening's size. */
function scrollToward(node, down = 0.5, across = 0.5, pointOf = () => centreOf(boundsOf(node))) {
  for (const clipper of clippersOf(node)) {
    if (clipper.x !== "scroll" && clipper.y !== "scroll") continue;
    const [port, point] = [portOf(clipper), pointOf()];
    const bounds = boundsOf(node);
    const fits = across === 0.5 && bounds.left >= port.left && bounds.right <= port.right;
    const left = clipper.x === "scroll" && !fits ? point.x - port.left - across * widthOf(port) : 0;
    const top = clipper.y === "scroll" ? point.y - port.top - down * heightOf(port) : 0;
    if (!scrolledByUs.has(clipper.scroller)) {
      scrolledByUs.set(clipper.scroller, { left: clipper.scroller.scrollLeft, top: clipper.scroller.scrollTop });
    }
    clipper.scroller.scrollBy({ left, top, behavior: "instant" });
    lastSurvey = null;
  }
}

const scrolledByUs = new Map();

const movedScrollers = () =>
  [...scrolledByUs]
    .filter(([box, { left, top }]) => box.scrollLeft !== left || box.scrollTop !== top)
    .map(([box]) => box);

/** Undoes every `scrollToward` since the last call. Tells whether anything moved. */
function scrollBack() {
  if (scrolledByUs.size) lastSurvey = null;
  const hasMoved = movedScrollers().length > 0;
  for (const [scroller, position] of scrolledByUs) scroller.scrollTo({ ...position, behavior: "instant" });
  scrolledByUs.clear();
  return hasMoved;
}

/** @returns {Rect} */
function boundsOf(node) {
  return placed((node.nodeType === Node.TEXT_NODE ? rangeOf(node) : node).getBoundingClientRect(), node);
}
