// Finds, by hit tests, the controls whose clicks go to something else at every scroll position.

/** Where on the screen a node is put, in turn, until it is found free: shares of the height and of the width. */
const SCROLL_STOPS = [
  [0.5, 0.5],
  [0.25, 0.5],
  [0.75, 0.5],
  [0.92, 0.5],
  [0.08, 0.5],
  [0.5, 0.9],
  [0.5, 0.1],
];
const DISMISSER =
  /\b(close|dismiss|accept|agree|allow|reject|decline|deny|ok|okay|got it|understand|no,? thanks|not now|later|skip|hide)\b|^[×✕✖✗x]$/i;
const FINGER = 44;
const CONSENT = /cookie|consent|gdpr/i;

/** Points spread over the part of a node that is on the screen now. */
function samplePoints(node, columns = [0.5, 0.15, 0.85, 0.32, 0.68], rows = [0.5, 0.2, 0.8]) {
  const opening = openingOf(node);
  const parts = fragmentsOf(node)
    .map((rect) => intersection(rect, opening))
    .filter((rect) => areaOf(rect) > 4);
  return parts
    .slice(0, 4)
    .flatMap((rect) =>
      rows.flatMap((row) =>
        columns.map((column) => ({ x: rect.left + column * widthOf(rect), y: rect.top + row * heightOf(rect) })),
      ),
    );
}

/** Whether a click on `hit` does what a click on `control` should. */
function standsInFor(hit, control) {
  if (holds(control, hit) || nearest(hit, "label")?.control === control) return true;
  if (control.getRootNode().host && holds(control.getRootNode().host, hit) && hit.assignedSlot) return true;
  const other = nearest(hit, CONTROL);
  if (other?.href && other.href === control.href) return true;
  // A see-through input is laid over a styled button; a drawn box or a floating label is laid over a real input.
  if (other?.matches("input, select, textarea") && opacityOf(other) < 0.1) return true;
  const isToggle = control.matches("input:is([type=checkbox], [type=radio], [type=range], [type=file]), [role=slider]");
  return (isToggle || control.matches("[role=combobox]")) && holds(parentOf(control), hit) && areaOf(rectOf(hit)) < 9e4;
}

/** The share of a control that is covered at the present scroll position, and by what. Null when it is off screen. */
function coverageNow(control) {
  const points = samplePoints(control);
  if (!points.length) return null;
  const coverAt = ({ x, y }) => {
    const [hit] = stackAt(x, y);
    return hit && !standsInFor(hit, control) ? hit : null;
  };
  if (!coverAt(points[0])) return { share: 0, cover: null };
  // Where only an ancestor is hit, the point lies outside the control's shape, unless a pseudo-element lies above it.
  const covers = points.map((point) => {
    const cover = coverAt(point);
    return cover && (!holds(cover, control) || stackAt(point.x, point.y).includes(control)) ? cover : null;
  });
  return { share: covers.filter(Boolean).length / points.length, cover: covers.find(Boolean) };
}

/** The least that `measure` gives over the scroll positions, leaving the page at the first free one. */
function leastCoverage(node, measure) {
  const isWhole = () => shareIn(boundsOf(node), openingOf(node)) > 0.95;
  let least = isWhole() ? measure(node) : null;
  for (const [down, across] of SCROLL_STOPS) {
    if (least?.share === 0) break;
    scrollToward(node, down, across);
    const found = measure(node);
    if (found && (!least || found.share < least.share)) least = found;
  }
  // What is pinned does not move with the page, but what covers it may.
  for (const end of least?.share && pinOf(holderOf(node)) ? [1, 0] : []) {
    scrollToward(document.documentElement, end, 0.5, () => ({
      x: 0,
      y: rectOf(document.documentElement).top + end * pageSize().height,
    }));
    least = [measure(node), least].find((found) => found && found.share <= least.share);
    if (!least.share) break;
  }
  return least;
}

/** The whole thing that a covering element is a part of: the bar, not the word in it. */
function wholeCoverOf(cover, element) {
  const apart = lineage(cover).filter((node) => !holds(node, element));
  return apart.findLast((node) => pinOf(node) === node) ?? apart.find(isOutOfFlow) ?? apart.find(paintsBox) ?? cover;
}

/** Slides, cards or avatars that lie on a pile of their own kind. */
function isOnPile(element, cover) {
  const common = lineage(element).find((node) => holds(node, cover));
  const [own, other] = [lineage(element, common).at(-1), lineage(cover, common).at(-1)];
  if (!own || !other || own.localName !== other.localName) return false;
  const [a, b] = [rectOf(own), rectOf(other)];
  const alike = Math.min(areaOf(a), areaOf(b)) > 0.7 * Math.max(areaOf(a), areaOf(b));
  const isDeck = shareIn(a, b) > 0.7 && (isOutOfFlow(other) || styleOf(common).display.includes("grid"));
  const isFan = [own, other].some(
    (node) => parseFloat(styleOf(node).marginInlineStart) < 0 || parseFloat(styleOf(node).marginInlineEnd) < 0,
  );
  return alike && isShown(other) && (isDeck || (isFan && widthOf(a) < 80));
}

/** Whether a cover is a thing that comes and goes: a menu, a tooltip, a toast. */
function isPassing(cover, item, stage) {
  const apart = lineage(cover).filter((node) => !holds(node, item.element));
  const ownLayer = lineage(item.element).find((box) => stage.layers.has(box));
  if (!isShown(cover)) return false;
  const pin = apart.findLast((node) => styleOf(node).position === "fixed");
  const mayExpire = askPage("timers", 10000)?.waiting > 0;
  if (pin && mayExpire && shareIn(screenRect(), rectOf(pin)) < 0.2 && !pin.querySelector(CONTROL)) return true;
  const isToggled = (node) =>
    node.id &&
    isOutOfFlow(node) &&
    node.getRootNode().querySelector(`[aria-expanded=true][aria-controls~="${CSS.escape(node.id)}"]`);
  const isPopup = apart.some((node) => isToggled(node) || (node.matches(POPUP) && lineage(node).some(isOutOfFlow)));
  if (isPopup && !ownLayer && !(pin && isDockedBar(pin))) return true;
  const layer = apart.findLast((box) => stage.layers.has(box));
  if (!layer) return false;
  if (stage.layers.get(layer) > item.turn) return true;
  return !ownLayer && stage.controls.filter((control) => holds(layer, control.element)).length > 1;
}

/** The `Cover` record: what lies on top, and the buttons with which a person might send it away. */
function describeCover(cover, item, stage) {
  const whole = wholeCoverOf(cover, item.element);
  const isButton = ({ element }) =>
    !element.matches(
      "input:not([type=button], [type=submit]), select, textarea, a[href]:not([href^='#']), [role=checkbox], [role=switch]",
    );
  const isPseudo = holds(whole, item.element);
  const buttons = isPseudo
    ? []
    : stage.controls.filter((control) => holds(whole, control.element) && isButton(control));
  const dismisses = ({ element }) => DISMISSER.test(nameOf(element)) || /close|dismiss/i.test(hintsOf(element));
  const likeliestFirst = [...buttons.filter(dismisses), ...buttons.filter((button) => !dismisses(button))];
  const isSeen = (node) => paintsBox(node) || paintedPseudoOf(node);
  return {
    element: describe(whole),
    pinned: Boolean(pinOf(whole)) && pinOf(whole) !== pinOf(item.element),
    invisible: !isSeen(cover) && !isSeen(whole) && !stage.texts.some((text) => holds(cover, text.element) && !isPseudo),
    is_pseudo: isPseudo,
    is_control: whole.matches(CONTROL),
    spans_screen: shareIn(screenRect(), rectOf(whole)) > 0.8,
    looks_dismissible:
      buttons.some(dismisses) || (buttons.length > 0 && CONSENT.test(hintsOf(whole) + whole.textContent)),
    buttons: likeliestFirst.slice(0, 3).map((button) => describe(button.node)),
    cause: isPseudo
      ? `the positioned ${paintedPseudoOf(whole) ?? "pseudo-element"} of ${shortNameOf(whole)} is painted last`
      : explainStacking(item.element, cover),
  };
}

/** The link that is stretched over a card takes the clicks of the card's other links, as its author meant. */
function isUnderStretchedLink(control, cover) {
  const link = nearest(cover, "a[href]");
  return Boolean(link) && !paintsBox(link) && control.matches("a") && shareIn(rectOf(control), rectOf(link)) > 0.99;
}

/** Whether all its words take the click, with room for a finger around them, as on the cards of a wallet. */
function keepsItsLabel(control, share, stage) {
  const words = stage.texts.filter((text) => holds(control, text.element));
  const takesClick = ({ x, y }) => stackAt(x, y)[0] && standsInFor(stackAt(x, y)[0], control);
  const isFree = ({ node }) => {
    scrollToward(node);
    const points = samplePoints(node);
    return points.length > 0 && points.every(takesClick);
  };
  const isRoomy = heightOf(rectOf(control)) >= FINGER && areaOf(rectOf(control)) * (1 - share) >= 2 * FINGER ** 2;
  return isRoomy && words.length > 0 && words.every(isFree);
}

function blockOf(item, stage) {
  const control = item.element;
  if (styleOf(control).pointerEvents === "none") return deafnessOf(item, stage);
  const found = leastCoverage(control, coverageNow);
  if (!found || found.share < 0.5) return null;
  if (
    isOnPile(control, found.cover) ||
    isPassing(found.cover, item, stage) ||
    isUnderStretchedLink(control, found.cover) ||
    keepsItsLabel(control, found.share, stage)
  )
    return null;
  return { control: describe(control), share: found.share, cover: describeCover(found.cover, item, stage) };
}

/** A control in a panel that we opened, which looks ready and lets every click fall through. */
function deafnessOf(item, stage) {
  const source = lineage(item.element).findLast((node) => styleOf(node).pointerEvents === "none");
  const isOpened = lineage(item.element).some((box) => stage.layers.has(box));
  if (!isOpened || source === item.element || source === document.body || opacityOf(item.element) < 0.9) return null;
  const cause = `${shortNameOf(source)} has pointer-events: none`;
  return { control: describe(item.element), share: 1, cover: { element: describe(source), invisible: true, cause } };
}

function findBlocks(stage) {
  const usable = (item) =>
    !item.isText && item.reachable > 0.3 && !isDisabled(item.element) && !isSetAside(item.element);
  // A backdrop closes its drawer on a click, and the drawer lies on it.
  const isBackdrop = (item) => shareIn(screenRect(), item.rects[0]) > 0.5;
  const blocks = [];
  for (const item of stage.front.filter((other) => usable(other) && !isBackdrop(other)).slice(0, 1500)) {
    const block = blockOf(item, stage);
    if (block && blocks.push(block) >= 40) break;
  }
  scrollBack();
  return blocks;
}

/** Scrolls to a covered control where a script may answer that by moving the cover. Tells whether it did. */
const approachBlock = (element) => askPage("watchesScrolling") && bringIntoView(element);

function takesClicksNow(element) {
  forgetAll();
  const control = findDescribed(element);
  const found = control && coverageNow(control);
  return Boolean(found) && found.share < 0.5;
}

/** Whether a cover has gone or shrunk, while the thing that it covered is still there. */
function isUncovered(element, cover) {
  forgetAll();
  const [node, box] = [findDescribed(element), findDescribed(cover)];
  if (!node || !fragmentsOf(node).length) return false;
  if (!box || !fragmentsOf(box).length) return true;
  const isText = node.nodeType === Node.TEXT_NODE;
  const found = isText
    ? withEverythingHittable(() => leastCoverage(node, textCoverageNow))
    : leastCoverage(node, coverageNow);
  scrollBack();
  return found?.share === 0 || (Boolean(found) && !holds(box, found.cover));
}
