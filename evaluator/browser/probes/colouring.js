// Tells the two colours of a text from styles, where nothing else can be painting there.

const paintsBesidesColour = (style) =>
  style.backgroundImage !== "none" ||
  style.boxShadow.includes("inset") ||
  style.backdropFilter !== "none" ||
  /text|content/.test(style.backgroundClip);

const altersColours = (style) =>
  style.opacity !== "1" || style.filter !== "none" || style.mixBlendMode !== "normal" || style.maskImage !== "none";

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

/**
 * The colours of a text on the screen that lies on its ancestors' plain backgrounds alone. Null for any other.
 * `painters` are the boxes that paint something. One that the pointer passes through shows in no hit test.
 */
function plainColoursOf(node, painters) {
  if (node.nodeType !== Node.TEXT_NODE || node.ownerDocument !== document) return null;
  const around = lineage(parentOf(node));
  const style = styleOf(around[0]);
  const boxes = around.slice(0, around.findIndex((box) => alphaOf(styleOf(box).backgroundColor) === 1) + 1);
  if (!boxes.length || style.textShadow !== "none" || parseFloat(style.webkitTextStrokeWidth) > 0) return null;
  if (around.some((box) => altersColours(styleOf(box)))) return null;
  if (boxes.some((box) => paintsBesidesColour(styleOf(box)) || hasPaintedPseudo(box))) return null;

  const bounds = boundsOf(node);
  const filled = boxes.filter((box) => alphaOf(styleOf(box).backgroundColor) > 0);
  if (shareIn(bounds, screenRect()) < 1 || filled.some((box) => shareIn(bounds, rectOf(box)) < 0.99)) return null;
  const liesBehind = ({ element, rect }) => {
    if (boxes.includes(element) || !areaOf(intersection(rect, bounds))) return true;
    const { x, y } = centreOf(intersection(rect, bounds));
    const stack = stackAt(x, y);
    return stack.includes(boxes.at(-1)) && stack.indexOf(element) > stack.indexOf(boxes.at(-1));
  };
  if (!painters.every(liesBehind)) return null;

  const background = filled.map((box) => rgbaOf(styleOf(box).backgroundColor)).reduceRight(paintedOver, [0, 0, 0]);
  const foreground = paintedOver(background, rgbaOf(style.webkitTextFillColor));
  return { pair: [foreground, background].map(asHex), ratio: contrastBetween(foreground, background) };
}

function paintersOnScreen(page) {
  const screen = screenRect();
  return page.elements
    .map((element) => ({ element, rect: rectOf(element) }))
    .filter(
      ({ element, rect }) => areaOf(intersection(rect, screen)) && (paintsBox(element) || paintedPseudoOf(element)),
    );
}
