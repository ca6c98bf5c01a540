// Recognises what is out of view on purpose: closed drawers, skip links, carousels, clamped and collapsed text.

const CAROUSEL = /carousel|slider|slideshow|swiper|slick|embla|splide|glide|flickity|marquee|ticker/i;
const PAGER =
  /\b(next|prev|previous|slide|scroll (left|right)|forward)\b|(chevron|arrow|angle)-(left|right)|^[‹›<>←→❮❯◀▶«»⟨⟩]$/i;
const EXPANDER =
  /\b(more|expand|(show|read|see|view) (all|full|the rest|on)|continue reading|mehr|weiterlesen|plus|suite|más|mais)\b/i;

const isAcross = (side) => side === "left" || side === "right";
const isInline = (item) => item.isText || styleOf(item.element).display === "inline";
const isAnimated = (element) =>
  element.getAnimations().some((animation) => animation.effect?.getTiming().iterations === Infinity);

function transitions(element, pattern) {
  const style = styleOf(element);
  return parseFloat(style.transitionDuration) > 0 && pattern.test(style.transitionProperty);
}

/** How far `transform` and `translate` move it. */
function translationOf(element) {
  const { m41, m42 } = matrixOf(element);
  const [x = "0", y = "0"] = styleOf(element).translate.replace("none", "0").split(" ");
  const length = (value, whole) => (value.endsWith("%") ? (parseFloat(value) * whole) / 100 : parseFloat(value) || 0);
  return { x: m41 + length(x, element.offsetWidth), y: m42 + length(y, element.offsetHeight) };
}

/** Whether its styles send it past that side whatever the width of the screen: `left: -100%`, `margin-left: -250px`. */
function isSentOff(element, side) {
  const styles = element.computedStyleMap();
  const opposite = SIDES[(SIDES.indexOf(side) + 2) % 4];
  const isNegative = (property) => /^-|^calc\(-/.test(String(styles.get(property)));
  if (isNegative(`margin-${side}`)) return true;
  if (styleOf(element).position === "static") return false;
  const inset = styles.get(opposite);
  return isNegative(side) || (isAcross(side) && inset.unit === "percent" && inset.value >= 100) || inset.value > 4000;
}

/** The controls in a clipper and beside it. */
function controlsAround(box, page) {
  const { left, top, right, bottom } = rectOf(box);
  const near = { left: left - 80, top: top - 80, right: right + 80, bottom: bottom + 80 };
  const surroundings = lineage(box).slice(0, 4).at(-1);
  const isNear = (control) => holds(surroundings, control.element) && shareIn(control.rects[0], near) > 0.3;
  return page.controls.filter((control) => control.reachable > 0.5 && isNear(control));
}

function isCarousel(item, box, side, page) {
  const between = lineage(item.element, box);
  if ([...between, ...lineage(box).slice(0, 2)].some((node) => CAROUSEL.test(hintsOf(node)))) return true;
  if (
    /grab|move/.test(styleOf(box).cursor) ||
    (between.length > 2 && /grab|move/.test(styleOf(between.at(-1)).cursor) && containsFixed(between.at(-1)))
  )
    return true;
  const isTrack = (node) => {
    const movable = styleOf(node).transform !== "none" || transitions(node, /transform|translate|left|margin/);
    const length = isAcross(side) ? node.scrollWidth / box.clientWidth : node.scrollHeight / box.clientHeight;
    const [first, second] = node.children;
    return movable && length > 1.2 && second && first.localName === second.localName && !isOutOfFlow(node);
  };
  if (between.some(isTrack)) return true;
  if (!isAcross(side) || nearest(item.element, "table")) return false;
  const pages = ({ element }) =>
    [nameOf(element), hintsOf(element), element.innerHTML.slice(0, 300)].some((s) => PAGER.test(s));
  const isSlide = (node) => Math.abs(widthOf(rectOf(node)) - box.clientWidth) < 4 && parentOf(node).children.length > 1;
  const outside = controlsAround(box, page).filter(({ element }) => element.matches(BUTTON) && !holds(box, element));
  if (between.some(isSlide) && outside.length > 1) return true;
  return styleOf(box).scrollSnapType !== "none" || controlsAround(box, page).some(pages);
}

/** Whether it is on the slide that our last action brought, and that slide came to rest askew. */
function isOnMisplacedSlide(item, box) {
  const port = rectOf(box);
  const isAskew = (slide) => {
    const [rect, track] = [rectOf(slide), parentOf(slide)];
    const shown = widthOf(intersection(rect, port)) / widthOf(rect);
    const isAtRest = transitions(track, /transform|translate|left|margin|all/) && !track.getAnimations().length;
    return Math.abs(widthOf(rect) - box.clientWidth) < 4 && shown > 0.55 && shown < 0.95 && isAtRest;
  };
  return turn > 0 && lineage(item.element, box).some((node) => parentOf(node).children.length > 1 && isAskew(node));
}

/** Whether a panel is as open as it gets: its toggle says so, or our last action brought it and little else. */
function isOpenPanel(box, stage) {
  const toggles = stage.controls.filter(({ element }) => element.matches("[aria-expanded=true]"));
  const isItsToggle = ({ element }) =>
    (box.id && element.getAttribute("aria-controls") === box.id) ||
    (box.previousElementSibling && holds(box.previousElementSibling, element));
  const inside = stage.fresh.filter((item) => holds(box, item.element));
  // The toggle's own label, and its icon, may have changed with it.
  const wasOpened = turn > 0 && inside.some((item) => item.reachable > 0.1) && stage.fresh.length - inside.length <= 3;
  return wasOpened || toggles.some(isItsToggle);
}

/** Whether the clipper shortens its content in a way that people know: an ellipsis, a fade, a "Show more". */
function isAbridged(item, box, side, page) {
  const style = styleOf(box);
  if (style.maskImage !== "none") return true;
  if (isAcross(side)) {
    // A folded side bar shows its icons and at most the start of its labels. A narrow card shows more.
    const isLabel = item.reachable < 0.3 || Boolean(nearest(item.element, `nav, aside, ${CONTROL}`));
    const isRail = item.isText && ((box.clientWidth < 110 && isLabel) || transitions(box, /width/));
    return isRail || (isInline(item) && style.textOverflow !== "clip");
  }
  if (style.webkitLineClamp !== "none") return true;
  if (lineage(item.element, box).some(isOutOfFlow)) return false;
  const around = controlsAround(box, page).filter((control) => control !== item);
  if (around.some(({ element }) => EXPANDER.test(nameOf(element)))) return true;
  const isClosed = ({ element }) => element.matches("[aria-expanded=false]:not([aria-haspopup])");
  return !isOpenPanel(box, page) && (transitions(box, /height|grid/) || around.some(isClosed));
}

/** Whether an item that `clipper` cuts off at `side` is meant to be out of view. */
function isStowed(item, clipper, side, stage) {
  const box = clipper.element;
  const collapsed = (port) => widthOf(port) < 4 || heightOf(port) < 4;
  if (clippersOf(item.node).map(portOf).some(collapsed)) return true;
  // A picture stands in for the words.
  if (isInline(item) && isAcross(side) && parseFloat(styleOf(item.element).textIndent) < -99) return true;
  if (!clipper.isViewport && isAcross(side) && isOnMisplacedSlide(item, box)) return false;

  const isAskedFor = (node) =>
    turn > 0 && stage.fresh.length > 0 && stage.fresh.every((other) => holds(node, other.element));
  const isPutAway = (node) => {
    if (isAnimated(node)) return true;
    const rect = rectOf(node);
    const { area } = reachWithin(clipperAround(node));
    const { x, y } = translationOf(node);
    const [now, unmoved] = [shareIn(rect, area), shareIn(moved(rect, -x, -y), area)];
    if (now < 0.45 && unmoved > now + 0.3) return !isAskedFor(node) || now > 0;
    if (unmoved > now + 0.1 && transitions(node, /transform|translate|all/) && !clipper.isViewport)
      return !isAskedFor(node);
    const isPanel = transitions(node, /left|right|top|bottom|margin/) && now < 0.4;
    // The end of a long list in a closed drawer lies past another side than the drawer does.
    const sides = [side, worstSideOf(excessOf({ rects: [rect] }, area))];
    return (now < 0.02 || isPanel) && sides.some((way) => isSentOff(node, way)) && !isAskedFor(node);
  };
  // A closed drawer hides its own scrolling content too, so every ancestor counts, not only those inside the clipper.
  if (lineage(item.element).some(isPutAway)) return true;
  return !clipper.isViewport && (isCarousel(item, box, side, stage) || isAbridged(item, box, side, stage));
}
