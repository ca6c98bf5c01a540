// The geometry of the present state in one round trip, and the framing of pictures that show it.

/** The texts that `inspectLayout` found under something, with their covers. A null cover is meant to be there. */
let coveredTexts = new Map();

function inspectLayout() {
  const stage = stageOf(survey());
  const layout = {
    overflow: findOverflow(stage),
    phone_layout_width: phoneLayoutWidth(),
    cuts: findCuts(stage),
    spills: findSpills(stage),
    overprints: nominateOverprints(stage),
    blocks: findBlocks(stage),
    truncated: stage.truncated,
  };
  coveredTexts = new Map([...nominateCoveredTexts(stage)].map(([item, cover]) => [item.node, cover]));
  const covered = [...coveredTexts].filter(([, cover]) => cover);
  return { ...layout, covered_kinds: [...new Set(covered.map(([node]) => kindOf(parentOf(node))))] };
}

/** Scrolls to the described element, up and down alone if `sideways` is false. Tells whether it had to. */
function bringIntoView(element, sideways = true) {
  forgetAll();
  const node = findDescribed(element);
  if (!node) return false;
  const bounds = boundsOf(node);
  const isInView = shareIn(bounds, openingOf(node)) > 0.99 && bounds.top > 0 && bounds.bottom < innerHeight * 0.85;
  if (!isInView) scrollToward(node);
  if (!sideways) document.scrollingElement?.scrollTo({ left: 0, behavior: "instant" });
  return boundsOf(node).top !== bounds.top || boundsOf(node).left !== bounds.left;
}

/** Where the described elements are on the screen now; null for one that has gone. */
function boxesOf(elements) {
  return elements.map(findDescribed).map((node) => node && asBox(boundsOf(node)));
}

/** The same for as long as nothing has changed and everything is scrolled to the same place. */
function viewNow() {
  const positions = movedScrollers().map((box) => [box.scrollLeft, box.scrollTop]);
  return String([activity.records, scrollX, scrollY, ...positions]);
}

/** The whole pixels of the screen that hold the boxes, for a screenshot of no more. Null where it takes all. */
function partAround(boxes) {
  // A page that runs from right to left and is too wide has its origin off the screen, though `scrollX` is 0.
  const isWide = (document.scrollingElement ?? document.documentElement).scrollWidth > innerWidth;
  if (!boxes.length || isWide || scrollY % 1) return null;
  const all = intersection(union(boxes), screenRect());
  const [x, y] = [Math.floor(all.left), Math.floor(all.top)];
  const [width, height] = [Math.ceil(all.right) - x, Math.ceil(all.bottom) - y];
  const isSmall = width > 0 && height > 0 && width * height < innerWidth * innerHeight * 0.8;
  return isSmall ? { x, y, area: { x, y: y + scrollY, width, height, scale: 1 } } : null;
}

/** Letters may reach past their lines, and shadows further. */
function partAroundTexts(elements) {
  const grown = ({ left, top, right, bottom }) => ({
    left: left - 40,
    top: top - 40,
    right: right + 40,
    bottom: bottom + 40,
  });
  return partAround(elements.map(findDescribed).filter(Boolean).map(boundsOf).map(grown));
}

/** The boxes that a reader scrolls through: the page, and panels that take up much of the screen. */
function mainScrollers() {
  forgetAll();
  const isLarge = (element) =>
    element.clientHeight > innerHeight * 0.4 && element.scrollHeight > element.clientHeight + 40;
  const panels = walkPage()
    .elements.filter(isLarge)
    .map(clipperWithin)
    .filter((clipper) => !clipper.isViewport);
  const clippers = [viewportClipper(document, false), ...new Set(panels)];
  return clippers
    .filter((clipper) => clipper.y === "scroll")
    .slice(0, 4)
    .map((clipper) => clipper.scroller);
}

/** The scrollers that `scrollOn` has yet to take to their end. */
let unread = null;
let beforeReading = null;

const lengthOf = (scrollers) => scrollers.reduce((sum, scroller) => sum + scroller.scrollHeight, 0);

/**
 * Whether a shift is an effect that follows the scroll position, such as a photo that widens, and not a jump.
 * Content that arrives on scrolling makes the page longer for good, and moves things up or down.
 */
function followsScrolling({ time, sources }) {
  if (!beforeReading || time < beforeReading.time) return false;
  const isSideways = sources.every(({ before, after }) => Math.abs(after.x - before.x) > Math.abs(after.y - before.y));
  return isSideways || Math.abs(lengthOf(beforeReading.scrollers) - beforeReading.length) < 20;
}

/** Scrolls one screen further. Returns false once everything has been on the screen. */
function scrollOn() {
  unread ??= mainScrollers();
  beforeReading ??= { time: performance.now(), length: lengthOf(unread), scrollers: [...unread] };
  for (; unread.length; unread.shift()) {
    const [scroller] = unread;
    const top = scroller.scrollTop;
    if (!scrolledByUs.has(scroller)) scrolledByUs.set(scroller, { left: scroller.scrollLeft, top });
    scroller.scrollBy({ top: Math.min(scroller.clientHeight, innerHeight) * 0.8, behavior: "instant" });
    if (scroller.scrollTop > top + 1) return true;
  }
  return false;
}

function pageSize() {
  const root = document.scrollingElement ?? document.documentElement;
  const scrolls = viewportClipper(document, false).x === "scroll";
  return {
    width: Math.max(innerWidth, scrolls ? root.scrollWidth : 0),
    height: Math.max(innerHeight, root.scrollHeight),
  };
}

/** The DOM as it stands, with its open shadow roots. */
function domSnapshot() {
  const shadowRoots = allRoots().filter((root) => root.host && root.ownerDocument === document);
  const root = document.documentElement;
  const opening = /** @type {Element} */ (root.cloneNode(false)).outerHTML.replace(/<\/html>$/, "");
  return `<!doctype html>\n${opening}${root.getHTML({ shadowRoots })}</html>`.toWellFormed();
}

/** The narrowest width of each layout that the page's media queries begin, which is where it is most cramped. */
function readBreakpoints() {
  const widths = new Set();
  const read = (rules) => {
    for (const rule of rules) {
      for (const [, before, value, unit] of rule.media?.mediaText.matchAll(
        /(min-width: |max-width: |width [<>]=? )([\d.]+)(px|r?em)/g,
      ) ?? []) {
        const width = Number(value) * (unit === "px" ? 1 : 16);
        widths.add(/max|<=|> /.test(before) ? Math.floor(width) + 1 : Math.ceil(width));
      }
      if (rule.cssRules?.length) read(rule.cssRules);
    }
  };
  for (const sheet of document.styleSheets) {
    if (!sheet.href || new URL(sheet.href).origin === location.origin) read(sheet.cssRules);
  }
  return [...widths].sort((a, b) => a - b);
}
