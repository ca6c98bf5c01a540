// Tells the two colours of a text from styles, where nothing else can be painting there.

const ownColourOf = remembered((element) => rgbaOf(styleOf(element).backgroundColor));

const paintsBesidesColour = remembered((element) => {
  const { backgroundImage, boxShadow, backdropFilter, backgroundClip } = styleOf(element);
  const hasOtherPaint = backgroundImage !== "none" || boxShadow.includes("inset") || backdropFilter !== "none";
  return hasOtherPaint || /text|content/.test(backgroundClip);
});

const altersColours = remembered((element) => {
  const { opacity, filter, mixBlendMode, maskImage } = styleOf(element);
  return opacity !== "1" || filter !== "none" || mixBlendMode !== "normal" || maskImage !== "none";
});

const hasPaintedPseudo = remembered((element) =>
  ["::before", "::after"].some((name) => {
    const style = getComputedStyle(element, name);
    return (
      style.content !== "none" && style.display !== "none" && (hasBackground(style) || style.position !== "static")
    );
  }),
);

const paintedOver = (below, [red, green, blue, alpha]) =>
  [red, green, blue].map((level, index) => Math.round(level * alpha + below[index] * (1 - alpha)));

const asHex = (colour) => `#${colour.map((level) => level.toString(16).padStart(2, "0")).join("")}`;

function luminanceOf(colour) {
  const linear = (share) => (share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4);
  return [0.2126, 0.7152, 0.0722].reduce((sum, weight, index) => sum + weight * linear(colour[index] / 255), 0);
}

function contrastBetween(first, second) {
  const [dark, light] = [first, second].map(luminanceOf).sort((a, b) => a - b);
  return (light + 0.05) / (dark + 0.05);
}

/** Where a text shows once the panels inside `outer` have been scrolled to it: in its place, or somewhere in their ports. */
function showingPlaceOf(node, outer) {
  const inside = clippersOf(node).filter((clipper) => !clipper.isViewport && holds(outer, clipper.element));
  return inside.reduce((place, clipper) => {
    const port = portOf(clipper);
    const along = (behaviour, start, end) =>
      behaviour === "scroll" && (place[start] < port[start] || place[end] > port[end])
        ? { [start]: port[start], [end]: port[end] }
        : {};
    return { ...intersection(place, port), ...along(clipper.x, "left", "right"), ...along(clipper.y, "top", "bottom") };
  }, boundsOf(node));
}

/** The boxes that paint something. One that the pointer passes through shows in no hit test. */
const paintersOf = remembered((page) => {
  const painters = page.elements.filter((element) => paintsBox(element) || paintedPseudoOf(element));
  const index = new SpatialIndex();
  for (const element of painters) index.add(rectOf(element), element);
  const staysInPlace = (element) => pinOf(element) && styleOf(pinOf(element)).position === "fixed";
  const backdrops = painters.filter((one) => staysInPlace(one) && heightOf(rectOf(one)) > innerHeight * 0.3);
  return { index, backdrops };
});

/** Its ancestors, up to the first with an opaque background. None without such a one. */
function boxesBehind(node) {
  const around = lineage(parentOf(node));
  return around.slice(0, around.findIndex((box) => ownColourOf(box)[3] === 1) + 1);
}

/** Whether scrolling brings a text over a fixed backdrop, which its present place does not tell. */
function scrollsOntoBackdrop(node) {
  const bounds = boundsOf(node);
  const base = boxesBehind(node).at(-1) ?? document.documentElement;
  const mayShowBehind = (backdrop) => {
    const rect = rectOf(backdrop);
    if (holds(pinOf(backdrop), node) || !widthOf(intersection(rect, bounds)) || shareIn(bounds, rect) === 1)
      return false;
    const isUnderBase = Number(styleOf(pinOf(backdrop)).zIndex) < 0 || stackingReasonOf(base);
    return holds(base, backdrop) || !isUnderBase;
  };
  return paintersOf(survey()).backdrops.some(mayShowBehind);
}

/** Whether nothing is painted between a text and `base`, the last of its `boxes`, or over them. */
function liesOnBoxesAlone(node, boxes) {
  const base = boxes.at(-1);
  const [bounds, place] = [boundsOf(node), showingPlaceOf(node, base)];
  const isFilled = (box) => ownColourOf(box)[3] > 0;
  if (boxes.some((box) => isFilled(box) && shareIn(showingPlaceOf(node, box), rectOf(box)) < 0.99)) return false;
  if (boxes.some((box) => Number(styleOf(box).zIndex) < 0)) return false;
  const isInSight = shareIn(place, openingOf(node)) === 1 && shareIn(place, bounds) === 1;
  const liesBehind = ({ value: element, rect }) => {
    if (boxes.includes(element) || (holds(element, base) && !paintedPseudoOf(element))) return true;
    if (!isInSight) return false;
    const { x, y } = centreOf(intersection(rect, place));
    const stack = stackAt(x, y);
    return stack.includes(base) && stack.indexOf(element) > stack.indexOf(base);
  };
  return paintersOf(survey())
    .index.touching(isInSight ? place : union([bounds, place]))
    .every(liesBehind);
}

/** The colours of a text that lies on its ancestors' plain backgrounds alone. Null for any other. */
const plainColoursOf = remembered((node) => {
  if (node.nodeType !== Node.TEXT_NODE || node.ownerDocument !== document) return null;
  const around = lineage(parentOf(node));
  const style = styleOf(around[0]);
  const boxes = boxesBehind(node);
  if (!boxes.length || style.textShadow !== "none" || parseFloat(style.webkitTextStrokeWidth) > 0) return null;
  if (around.some(altersColours) || boxes.some((box) => paintsBesidesColour(box) || hasPaintedPseudo(box))) return null;
  if (scrollsOntoBackdrop(node) || !liesOnBoxesAlone(node, boxes)) return null;
  const background = boxes.map(ownColourOf).reduceRight(paintedOver, [0, 0, 0]);
  const foreground = paintedOver(background, rgbaOf(style.webkitTextFillColor));
  return { pair: [foreground, background].map(asHex), ratio: contrastBetween(foreground, background) };
});
