// Chooses the texts whose contrast or paint is in doubt, scrolls to them, and describes their letters.

const MAX_LETTERS = 48;
const TEXT_FIELD =
  "textarea, input:not([type]), input:is([type=text], [type=email], [type=search], [type=url], [type=tel], [type=password], [type=number])";

const LETTERED_FIELD = `${TEXT_FIELD}, select:not([multiple]), input:is([type=submit], [type=button], [type=reset])`;

/** The text nodes and fields that are still to be measured, and those on the screen now. */
let unmeasured = [];
let inShot = [];

const holderOf = (node) => (node.nodeType === Node.TEXT_NODE ? parentOf(node) : node);
const showsPlaceholder = (node) => node.nodeType === Node.ELEMENT_NODE && node.matches(":placeholder-shown");
const letterStyleOf = (node) =>
  showsPlaceholder(node) ? getComputedStyle(node, "::placeholder") : styleOf(holderOf(node));
const wordsOf = (node) => node.data ?? node.selectedOptions?.[0]?.text ?? (node.value || node.placeholder || "");

/** The box whose background is clipped to the letters, for gradient text. */
function gradientSourceOf(element) {
  if (alphaOf(styleOf(element).webkitTextFillColor) > 0.05) return null;
  return (
    lineage(element)
      .slice(0, 4)
      .find((node) => styleOf(node).backgroundClip.includes("text")) ?? null
  );
}

/** WCAG sets no contrast for disabled controls and their labels, nor for text in no human language. */
function isExemptText(node) {
  const element = holderOf(node);
  const words = wordsOf(node).trim();
  const control = nearest(element, CONTROL);
  if (!/[\p{L}\p{N}]/u.test(words) || (words.length === 1 && control?.hasAttribute("aria-label"))) return true;
  const id = nearest(element, "[id]")?.getAttribute("id");
  const labelled =
    nearest(element, "label")?.control ??
    (id && element.getRootNode().querySelector(`[aria-labelledby~="${CSS.escape(id)}"]`));
  if (isDisabled(element) || (labelled && isDisabled(labelled)) || nearest(element, "[inert]")) return true;
  if (control && styleOf(control).cursor === "not-allowed") return true;
  const isBlurred = lineage(element).some((box) => /blur\((?!0)/.test(styleOf(box).filter));
  return isBlurred || (alphaOf(letterStyleOf(node).webkitTextFillColor) < 0.02 && !gradientSourceOf(element));
}

/** The two colours that styles give to the chosen texts, where they settle them. */
let colourPairs = new Map();

const claimOf = (node) => colourPairs.has(node) && `${kindOf(holderOf(node))} ${colourPairs.get(node).join(" ")}`;

/** Drops the texts that are plainly good, and notes the colours of those that are plainly weak. */
function settleByStyles(nodes, thresholds) {
  colourPairs = new Map();
  return nodes.filter((node) => {
    if (coveredTexts.has(node) || node.nodeType !== Node.TEXT_NODE) return true;
    const plain = plainColoursOf(node);
    // What axe saw is out of date after an action, which may have changed the theme.
    const pair = plain?.pair ?? (!turn && weakByAxe.get(holderOf(node)));
    if (pair) colourPairs.set(node, pair);
    return !plain || plain.ratio < (isLargeText(node) ? thresholds.large_text_contrast : thresholds.contrast);
  });
}

/**
 * Chooses what to measure: all that is fresh and that styles do not clear, and all that may be covered.
 * Returns how many those are, and describes the ones that need no shot since pixels have `proven` their like.
 */
function chooseLettering(thresholds, proven) {
  const stage = stageOf(survey());
  const news = [...stage.fresh, ...stage.front.filter(isRecoloured)];
  const fields = news.filter(
    (item) => !item.isText && item.element.matches(LETTERED_FIELD) && wordsOf(item.node).trim(),
  );
  const shown = [...news.filter((item) => item.isText), ...fields].filter((item) => item.reachable > 0.5);
  // Text that fades in on scrolling may fade out again on leaving, so it gets its chance when it is scrolled to.
  const awaitsScroll = (node) => {
    const element = parentOf(node);
    return (
      isLaidOut(element) && !isShown(element) && !lineage(element).some(isOutOfFlow) && boundsOf(node).top > innerHeight
    );
  };
  const waiting = turn || stage.isModal ? [] : stage.textNodes.filter(awaitsScroll);
  const isOpen = (node) =>
    coveredTexts.has(node) ? coveredTexts.get(node) : showsPlaceholder(node) || !clearedByAxe.has(holderOf(node));
  const open = [...shown.map((item) => item.node), ...waiting].filter((node) => isOpen(node) && !isExemptText(node));
  const looks = (node) =>
    `${kindOf(holderOf(node))} ${letterStyleOf(node).color} ${backdropColourOf(holderOf(node))} ${coveredTexts.has(node)}`;
  const chosen = sampleBy(settleByStyles(open, thresholds), looks, 4);
  const isProven = (node) => proven.includes(claimOf(node)) && isShown(holderOf(node));
  unmeasured = chosen.filter((node) => !isProven(node));
  return { count: unmeasured.length, proven: chosen.filter(isProven).map((node) => describeLettering(node, [])) };
}

const firstLineOf = (node) => fragmentsOf(node)[0] ?? boundsOf(node);

/** Whether the start of a text is on the screen, and clear of the bars that are pinned over the page. */
function isClearNow(node) {
  const line = firstLineOf(node);
  const visible = intersection(line, openingOf(node));
  if (heightOf(visible) < heightOf(line) * 0.8 || widthOf(visible) < Math.min(widthOf(line), 60) * 0.8) return false;
  const isPinnedAbove = (y) => {
    const pin = pinOf(stackAt(centreOf(visible).x, y)[0]);
    return pin && !holds(pin, node);
  };
  return (
    ![visible.top + 1, visible.bottom - 1].some(isPinnedAbove) ||
    Boolean(coveredTexts.get(node)?.pinned && node === unmeasured[0])
  );
}

/** Scrolls to the next text that waits. Tells whether that took any scrolling; null when no text is left. */
function scrollToLettering() {
  forgetAll();
  unmeasured = unmeasured.filter((node) => node.isConnected);
  if (!unmeasured.length) return null;
  const [node] = unmeasured;
  if (isClearNow(node) && firstLineOf(node).top < innerHeight * 0.7) return false;
  return scrollClear(node, [0.2, 0.5, 0.8]);
}

/** Puts a text at each height of the screen in turn, until it is clear. Tells whether it moved. */
function scrollClear(node, heights) {
  const before = firstLineOf(node);
  for (const down of heights) {
    scrollToward(node, down, 0.5, () => centreOf(firstLineOf(node)));
    if (isClearNow(node)) break;
  }
  return firstLineOf(node).top !== before.top || firstLineOf(node).left !== before.left;
}

/** A box for each of the text's letters that is in the open, or for an even sample of them. */
function letterBoxesOf(node) {
  const opening = openingOf(node);
  if (node.nodeType === Node.ELEMENT_NODE) {
    const [rect, style] = [rectOf(node), styleOf(node)];
    const inset = (side) =>
      parseFloat(style.getPropertyValue(`padding-${side}`)) +
      parseFloat(style.getPropertyValue(`border-${side}-width`));
    const content = {
      left: rect.left + inset("left"),
      top: rect.top + inset("top"),
      right: rect.right - inset("right"),
      bottom: rect.bottom - inset("bottom"),
    };
    return [intersection(content, opening)].filter((box) => areaOf(box) > 0);
  }
  const letters = [...node.data.slice(0, 2000).matchAll(/[\p{L}\p{N}]/gu)];
  const stride = Math.ceil(letters.length / MAX_LETTERS);
  const boxes = letters
    .filter((_, index) => index % stride === 0)
    .map((match) => placed(rangeOf(node, match.index, match.index + match[0].length).getBoundingClientRect(), node));
  const isUnderBar = (box) => {
    const pin = pinOf(stackAt(centreOf(box).x, centreOf(box).y)[0]);
    return pin && !holds(pin, node) && !coveredTexts.get(node)?.pinned;
  };
  // An ellipsis takes the place of the last letters before the edge.
  const ellipsis = styleOf(clipperOf(node).element).textOverflow === "clip" ? 0 : heightOf(boxes[0] ?? opening) * 1.5;
  const open = { ...opening, right: opening.right - ellipsis };
  return boxes.filter((box) => shareIn(box, open) > 0.8 && !isUnderBar(box)).map((box) => intersection(box, open));
}

/** Whether a picture that should lie behind the text did not load. */
function lacksBackdrop(node, failedUrls) {
  const { x, y } = centreOf(firstLineOf(node));
  const failed = (style) => failedUrls.some((url) => style.backgroundImage.includes(url));
  const isSolid = (element) => alphaOf(styleOf(element).backgroundColor) > 0.95 && holds(element, node);
  const behind = [...stackAt(x, y), ...lineage(holderOf(node))];
  return behind.slice(0, behind.findIndex(isSolid) + 1 || undefined).some((element) => {
    if (element.matches("img")) return !element.naturalWidth;
    if (element.matches("video")) return element.readyState < 2;
    return [null, "::before", "::after"].some((pseudo) => failed(getComputedStyle(element, pseudo)));
  });
}

/** The box of a button that lies on a text. Letters may shine through it, and are in its way all the same. */
function buttonOver(node) {
  const cover = coveredTexts.get(node) && findDescribed(coveredTexts.get(node).element);
  return cover?.matches(BUTTON) && paintsBox(cover) && !holds(cover, node) ? asBox(rectOf(cover)) : null;
}

function isLargeText(node) {
  const { fontSize, fontWeight } = letterStyleOf(node);
  return parseFloat(fontSize) >= 24 || (parseFloat(fontSize) >= 18.66 && Number(fontWeight) >= 700);
}

function describeLettering(node, failedUrls) {
  const element = holderOf(node);
  const style = letterStyleOf(node);
  const size = parseFloat(style.fontSize);
  const [red, green, blue, alpha] = rgbaOf(style.webkitTextFillColor);
  const isLogo = lineage(element)
    .slice(0, 3)
    .some((box) => /(^|[\s_-])(logo|wordmark)($|[\s_-])/i.test(hintsOf(box)));
  const isUntouchable =
    style.userSelect === "none" && style.pointerEvents === "none" && !nearest(element, `${CONTROL}, label`);
  const isWatermark = size > 120 || (size >= 48 && alpha * opacityOf(element) <= 0.25);
  const isStruckOut = lineage(element)
    .slice(0, 3)
    .some((box) => styleOf(box).textDecorationLine.includes("line-through"));
  const isValue = node.nodeType === Node.ELEMENT_NODE && !showsPlaceholder(node);
  return {
    element: { ...describe(node), name: tidy(wordsOf(node)) },
    claim: claimOf(node) || null,
    box: asBox(boundsOf(node)),
    method: isValue ? "style" : gradientSourceOf(element) ? "ink" : "block",
    colour: [red, green, blue, alpha * opacityOf(element)],
    colouring: colouringOf(node),
    backdrop: String(
      backdropColourOf(node)
        .slice(0, 3)
        .map((level) => Math.round(level / 64)),
    ),
    large: isLargeText(node),
    placeholder: showsPlaceholder(node),
    decorative: isSetAside(element) || isLogo || isUntouchable || isWatermark || isStruckOut,
    outlined: parseFloat(style.webkitTextStrokeWidth) > 0,
    lacks_backdrop: failedUrls.length > 0 && withEverythingHittable(() => lacksBackdrop(node, failedUrls)),
    cover: coveredTexts.get(node) ?? null,
    button_box: buttonOver(node),
  };
}

/** Stops all motion and describes the waiting texts that are on the screen. `thaw` ends it. */
function shootLettering(failedUrls) {
  freeze();
  forgetAll();
  const [first] = unmeasured;
  // The lowest part of the screen is where scroll effects are still under way, so it waits unless the page ends there.
  const isSettled = (node) =>
    node === first || firstLineOf(node).top < innerHeight * 0.8 || travelOf(clipperOf(node)).bottom < 2;
  const here = unmeasured.filter((node) => node.isConnected && isSettled(node) && isClearNow(node));
  unmeasured = unmeasured.filter((node) => node !== first && !here.includes(node));
  // A pinned text may lie under the page until its end, as a curtain footer does.
  const isUnderPage = (node) =>
    pinOf(holderOf(node)) && node.data && !coveredTexts.get(node) && textCoverageNow(node)?.share > 0;
  inShot = here.filter((node) => isShown(holderOf(node)) && !isUnderPage(node));
  const letters = inShot.map(letterBoxesOf);
  return {
    texts: inShot.map((node, index) => ({
      ...describeLettering(node, failedUrls),
      letters: letters[index].map(asBox),
    })),
    part: partAround(letters.filter((boxes) => boxes.length).map(union)),
    view: viewNow(),
  };
}

/** How a text is coloured by its styles, to tell whether scrolling changes that. */
const colouringOf = (node) => `${letterStyleOf(node).webkitTextFillColor} ${opacityOf(holderOf(node)).toFixed(2)}`;

function colouringNow(element) {
  forgetAll();
  const node = findDescribed(element);
  return node && colouringOf(node);
}

/** For each described text, whether scrolling may recolour it. That takes an animation, or a script that restyles. */
function mayRecolour(elements) {
  // On a page that has been read to its end, such a script has shown itself. It leaves menus and dialogs alone.
  const isScripted = !beforeReading && askPage("watchesScrolling");
  const isRestyled = (box) => restyledSinceReading.has(box) || box.getAnimations().length > 0;
  const mayChange = (around) => (isScripted && !around.some(isOutOfFlow)) || around.some(isRestyled);
  return elements.map(findDescribed).map((node) => node && mayChange(lineage(holderOf(node))));
}

/** Scrolls a text near the top of the screen, where effects that follow the scroll position have run their course. */
function scrollPast(element) {
  forgetAll();
  const node = findDescribed(element);
  unmeasured = node ? [node] : [];
  return Boolean(node) && scrollClear(node, [0.12, 0.25]);
}

const countUnmeasured = () => unmeasured.length;
