// What styles say about how an element is painted.

const swatch = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
const parsedColours = new Map();

/** Any CSS colour as `[red, green, blue, alpha]`. Computed colours may be `oklch()` or `color()`, so one is painted. */
function rgbaOf(colour) {
  if (!parsedColours.has(colour)) {
    swatch.clearRect(0, 0, 1, 1);
    swatch.fillStyle = "transparent";
    swatch.fillStyle = colour;
    swatch.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = swatch.getImageData(0, 0, 1, 1).data;
    parsedColours.set(colour, [red, green, blue, alpha / 255]);
  }
  return parsedColours.get(colour);
}

const alphaOf = (colour) => rgbaOf(colour)[3];

/** Its own opacity times that of its ancestors. */
const opacityOf = remembered((element) =>
  element ? Number(styleOf(element).opacity) * opacityOf(parentOf(element)) : 1,
);

function matrixOf(element) {
  const { transform } = styleOf(element);
  return new DOMMatrixReadOnly(transform === "none" ? undefined : transform);
}

/** -1 where it and its ancestors are turned so that its back faces the viewer, else 1. */
const facingOf = remembered((element) => {
  if (!element) return 1;
  const turned = styleOf(element).transform.startsWith("matrix3d") && matrixOf(element).m33 < 0;
  return (turned ? -1 : 1) * facingOf(parentOf(element));
});

/** Whether it, or an ancestor, is hidden in one of the ways that leave a box behind. */
const isConcealed = remembered((element) => {
  if (!element) return false;
  const style = styleOf(element);
  if (style.backfaceVisibility === "hidden" && facingOf(element) < 0) return true;
  if (style.position === "absolute" && /^rect\([01]px,? [01]px,? [01]px,? [01]px\)$/.test(style.clip)) return true;
  if (/^(inset\((.* )?(50|100)%|circle\(0|polygon\((0(px|%)? 0(px|%)?,? ?)+\))/.test(style.clipPath)) return true;
  if (style.overflowX !== "visible" && style.position === "absolute" && element.offsetWidth <= 1) return true;
  if (element.localName === "iframe" && style.visibility !== "visible") return true;
  return style.contentVisibility === "hidden" || isConcealed(parentOf(element));
});

const isLaidOut = (element) =>
  styleOf(element).visibility === "visible" && styleOf(element).display !== "none" && !isConcealed(element);

/** Whether it would be seen, were it neither clipped nor covered. */
const isShown = (element) => isLaidOut(element) && opacityOf(element) > 0.05;

const MEDIA = "img, svg, canvas, video, iframe, object, embed";

const hasBackground = (style) => alphaOf(style.backgroundColor) > 0.05 || style.backgroundImage !== "none";

/** The name of a positioned pseudo-element of it that paints a background, if it has one. */
const paintedPseudoOf = remembered((element) =>
  ["::after", "::before"].find((name) => {
    const style = getComputedStyle(element, name);
    const drawn = style.content !== "none" && style.display !== "none" && Number(style.opacity) > 0.05;
    return drawn && style.position !== "static" && hasBackground(style);
  }),
);

/** Whether its box hides or tints what lies behind it. */
function paintsBox(element) {
  const style = styleOf(element);
  const filled = hasBackground(style) && !style.backgroundClip.includes("text");
  return isShown(element) && (filled || style.backdropFilter !== "none" || element.matches(MEDIA));
}

/** The background colour that shows around an element, going by its ancestors alone. */
function backdropColourOf(element) {
  const painted = lineage(parentOf(element)).find((node) => alphaOf(styleOf(node).backgroundColor) > 0.5);
  return painted ? rgbaOf(styleOf(painted).backgroundColor) : [255, 255, 255, 1];
}

/** Whether a person can see where its box ends on the given side. */
function hasVisibleEdge(element, side) {
  const style = styleOf(element);
  const border = (part) => style.getPropertyValue(`border-${side}-${part}`);
  if (parseFloat(border("width")) > 0 && alphaOf(border("color")) > 0.05) return true;
  if (/[1-9]\d*px/.test(style.boxShadow)) return true;
  const [own, around] = [rgbaOf(style.backgroundColor), backdropColourOf(element)];
  return [0, 1, 2].some((channel) => Math.abs(own[channel] - around[channel]) * own[3] > 8);
}

const isInTopLayer = (element) => element.matches(":modal, :popover-open");

/** The innermost box around it that stays in place while the page scrolls. */
const pinOf = remembered((element) => {
  if (!element) return null;
  return ["fixed", "sticky"].includes(styleOf(element).position) ? element : pinOf(parentOf(element));
});

const isOutOfFlow = remembered((element) => ["absolute", "fixed"].includes(styleOf(element).position));

/** The declaration that makes it a stacking context, or null if it is none. */
function stackingReasonOf(element) {
  const style = styleOf(element);
  const isItem = parentOf(element) && /flex|grid/.test(styleOf(parentOf(element)).display);
  if (style.zIndex !== "auto" && (style.position !== "static" || isItem)) {
    return `position: ${style.position}; z-index: ${style.zIndex}`;
  }
  if (["fixed", "sticky"].includes(style.position)) return `position: ${style.position}`;
  const neutral = { opacity: "1", isolation: "auto", "mix-blend-mode": "normal", "will-change": "auto" };
  const names = ["transform", "translate", "scale", "filter", "backdrop-filter", "clip-path", ...Object.keys(neutral)];
  const name = names.find((property) => style.getPropertyValue(property) !== (neutral[property] ?? "none"));
  return name ? `${name}: ${style.getPropertyValue(name)}` : null;
}

/** Why `cover` is painted above `element`, in terms of the stacking contexts that decide it. */
function explainStacking(element, cover) {
  const common = lineage(element).find((node) => holds(node, cover));
  const contexts = lineage(element, common).filter(stackingReasonOf);
  const winner = lineage(cover, common).findLast(stackingReasonOf) ?? lineage(cover, common).find(isOutOfFlow);
  if (!winner) return null;
  const told = (node) => `${shortNameOf(node)} (${stackingReasonOf(node) ?? `position: ${styleOf(node).position}`})`;
  if (contexts.length > 1) {
    return `${told(contexts[0])} is trapped in the stacking context of ${told(contexts.at(-1))}, which lies under ${told(winner)}`;
  }
  return contexts.length ? `${told(contexts[0])} lies under ${told(winner)}` : told(winner);
}
