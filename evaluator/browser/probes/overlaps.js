// Nominates texts that may be painted over, and finds what spills out of its card. Pixels confirm the nominations.

const hasWords = (item) => /[\p{L}\p{N}]/u.test(item.node.data);

/** Words that take turns in one place, and ornaments that are hidden from assistive technology, overlap by design. */
const isSteady = (item) => !isSetAside(item.element) && !lineage(item.element).slice(0, 4).some(isAnimated);

/** The band of each line in which its letters stand, less what its boxes clip. */
function inkBandsOf(item) {
  const opening = openingOf(item.node, { onScreen: false });
  const size = parseFloat(styleOf(item.element).fontSize);
  const band = (rect) => {
    const slack = Math.max(0, heightOf(rect) - size * 0.6) / 2;
    return intersection({ ...rect, top: rect.top + slack, bottom: rect.bottom - slack }, opening);
  };
  return item.rects.map(band).filter((rect) => areaOf(rect) > 0);
}

/** Whether two items keep their places to each other, or at least meet on the first screen with no way to part them. */
function meetForGood(a, b) {
  if (pinOf(a.element) === pinOf(b.element)) return true;
  const isAtTop = document.scrollingElement?.scrollTop === 0 && union([...a.rects, ...b.rects]).top < innerHeight * 0.2;
  return isAtTop && (!pinOf(a.element) || !pinOf(b.element));
}

/** Pairs of texts whose letters may run into each other. */
function nominateOverprints(stage) {
  const index = new SpatialIndex();
  const pairs = [];
  const isLayered = (a, b) => tidy(a.node.data) === tidy(b.node.data) && shareIn(a.rects[0], b.rects[0]) > 0.6;
  for (const item of stage.front.filter((other) => other.isText && hasWords(other) && isSteady(other))) {
    const bands = inkBandsOf(item);
    const crosses = (band) => index.touching(band).filter((entry) => widthOf(intersection(entry.rect, band)) > 3);
    for (const other of new Set(bands.flatMap(crosses).map((entry) => entry.value))) {
      const isNews = item.turn === turn || other.turn === turn;
      if (isNews && !isLayered(item, other) && meetForGood(item, other)) pairs.push([other, item]);
    }
    for (const band of bands) index.add(band, item);
  }
  const distinct = sampleBy(pairs, ([a, b]) => `${kindOf(a.element)} ${kindOf(b.element)}`);
  return distinct.slice(0, 8).map((pair) => {
    const lifted = pair.flatMap((item) => lineage(item.element).slice(0, 4)).find(isOutOfFlow);
    const cause = lifted ? `${shortNameOf(lifted)} has position: ${styleOf(lifted).position}` : null;
    const common = lineage(pair[0].element).find((node) => holds(node, pair[1].element));
    return { first: describe(pair[0].node), second: describe(pair[1].node), common_kind: kindOf(common), cause };
  });
}

/** Runs `action` while layers with `pointer-events: none`, which hide things all the same, show up in hit tests. */
function withEverythingHittable(action) {
  const undo = applyStyles("*, ::before, ::after { pointer-events: auto !important }");
  try {
    return action();
  } finally {
    undo();
  }
}

/** The share of a text that has something painted above it at the present scroll position. */
function textCoverageNow(node) {
  const element = parentOf(node);
  const columns = Array.from({ length: 12 }, (_, step) => (step + 0.5) / 12);
  const points = samplePoints(node, columns, [0.5]);
  const covers = points.map(({ x, y }) => {
    const stack = stackAt(x, y);
    const depth = stack.indexOf(element);
    // Text that has outgrown its element is hit without that element being listed.
    const above = stack.slice(0, depth >= 0 ? depth : stack.findIndex((other) => holds(other, element)));
    const hides = (other) =>
      holds(other, element) ? paintedPseudoOf(other) : paintsBox(other) || (isShown(other) && paintedPseudoOf(other));
    return above.find(hides);
  });
  return points.length ? { share: covers.filter(Boolean).length / points.length, cover: covers.find(Boolean) } : null;
}

/** A picture that fills the box of a text stands in for it, as an avatar does for initials. */
function isFallbackText(item, cover) {
  const frame = parentOf(cover);
  return (
    cover.matches(MEDIA) &&
    holds(frame, item.element) &&
    shareIn(rectOf(frame), rectOf(cover)) > 0.9 &&
    frame.innerText.length < 30
  );
}

/** A gradient that lets a shortened text trail off. Over a picture it is a scrim, which belongs under the text. */
function isFade(cover) {
  const { backgroundImage } = getComputedStyle(cover, paintedPseudoOf(cover));
  const frame = paintedPseudoOf(cover) ? cover : parentOf(cover);
  const isPictured = frame.querySelector(MEDIA) || styleOf(frame).backgroundImage !== "none";
  return /gradient.*(, 0\)|\/ 0\))/.test(backgroundImage) && !isPictured;
}

/** The texts that have something above them wherever the page is scrolled. @returns {Map<Item, object>} */
function nominateCoveredTexts(stage) {
  const painters = new SpatialIndex();
  for (const element of stage.elements.filter(
    (other) => paintsBox(other) || (isOutOfFlow(other) && paintedPseudoOf(other)),
  )) {
    painters.add(intersection(rectOf(element), openingOf(element, { onScreen: false })), element);
  }
  const hasPins = stage.elements.some((element) => styleOf(element).position === "fixed");
  const isSuspect = (item) => {
    const isNearEnd =
      hasPins && reachWithin(clipperOf(item.node)).area.bottom - union(item.rects).bottom < innerHeight * 0.3;
    const meets = (band) => painters.touching(band).some((entry) => !holds(entry.value, item.element));
    return isNearEnd || lineage(item.element).slice(0, 6).some(paintedPseudoOf) || inkBandsOf(item).some(meets);
  };
  const suspects = stage.fresh.filter(
    (item) => item.isText && item.reachable > 0.5 && hasWords(item) && isSteady(item) && isSuspect(item),
  );
  const covered = new Map();
  if (!suspects.length) return covered;
  withEverythingHittable(() => {
    for (const item of suspects.slice(0, 400)) {
      const found = leastCoverage(item.node, textCoverageNow);
      if (!found?.share) continue;
      const isMeant =
        isOnPile(item.element, found.cover) ||
        isPassing(found.cover, item, stage) ||
        isFallbackText(item, found.cover) ||
        isFade(found.cover);
      covered.set(item, isMeant ? null : describeCover(found.cover, item, stage));
    }
  });
  scrollBack();
  return covered;
}

/** Whether a control has been pushed through the padding that was to keep it from its parent's right edge. */
function usesUpPadding(control) {
  const parent = parentOf(control);
  const padding = parseFloat(styleOf(parent).paddingRight);
  return padding >= 12 && paintsBox(control) && rectOf(control).right > rectOf(parent).right - 3;
}

const isDisplaced = remembered((element) => {
  const style = styleOf(element);
  const nudged = style.position === "relative" && (style.left !== "0px" || style.top !== "0px");
  return isOutOfFlow(element) || nudged || containsFixed(element) || style.margin.includes("-") || isAnimated(element);
});

/** The card, panel or button whose visible edge an item crosses, though nothing lifts it out of the flow. */
function spillOf(item) {
  const bounds = intersection(union(item.rects), openingOf(item.node, { onScreen: false }));
  const boxes = lineage(item.isText ? item.element : parentOf(item.element), item.element.ownerDocument.body);
  if (!item.isText && isDisplaced(item.element)) return null;
  for (const box of boxes) {
    const rect = rectOf(box);
    const excess = excessOf({ ...item, rects: item.rects.map((line) => intersection(line, bounds)) }, rect);
    const side = worstSideOf(excess);
    const isBackdrop = isOutOfFlow(box) && widthOf(rect) >= innerWidth - 20 && heightOf(rect) >= innerHeight - 20;
    const isCard = styleOf(box).display !== "inline" && widthOf(rect) > 40 && heightOf(rect) > 20 && !isBackdrop;
    // What leaves the screen as well is an overflow of the page, or a cut.
    const isInView = !isAcross(side) || (bounds.right + scrollX <= innerWidth && bounds.left + scrollX >= 0);
    const isSqueezed = !item.isText && side === "right" && excess.right > -3 && usesUpPadding(item.element);
    if (isCard && isInView && (excess[side] > 6 || isSqueezed) && hasVisibleEdge(box, side)) {
      return {
        element: describe(item.node),
        container: describe(box),
        side,
        pixels: Math.max(0, Math.round(excess[side])),
      };
    }
    if (isDisplaced(box) || clipperWithin(box).element === box) return null;
  }
  return null;
}

function findSpills(stage) {
  const candidates = stage.fresh.filter(
    (item) => item.reachable > 0.5 && !isSetAside(item.element) && (!item.isText || hasWords(item)),
  );
  const spills = candidates
    .map(spillOf)
    .filter(Boolean)
    .sort((a, b) => b.pixels - a.pixels);
  return sampleBy(spills, (spill) => spill.container.kind).slice(0, 10);
}
