// Repaints texts for the screenshots from which contrast and hidden text are read.
//
// Each screenful is shot as it is, with the chosen texts taken away, and with each as a solid block of its own colour.
// The block goes through the same opacity, filters and overlays as the letters, so it shows the colour that is painted,
// free of anti-aliasing. CSS highlights do all this without touching the DOM or starting a transition.

const FIELD_RULES = {
  nothing:
    "input, textarea, select, ::placeholder { -webkit-text-fill-color: transparent !important; transition: none !important }",
  block: "::placeholder { background: currentColor !important }",
};

/** @type {Array<() => void>} */
const repaintUndos = [];

function hideGradient(source) {
  const style = { backgroundImage: "none", backgroundColor: "transparent" };
  const animation = source.animate([style, style], { fill: "both" });
  repaintUndos.push(() => animation.cancel());
}

/** Returns the CSS rule that paints it. Each name costs a style for every element, so texts of one colour share one. */
function highlight(node, name, fill) {
  const { CSS, Highlight } = node.ownerDocument.defaultView;
  CSS.highlights.set(name, (CSS.highlights.get(name) ?? new Highlight()).add(rangeOf(node)));
  repaintUndos.push(() => CSS.highlights.delete(name));
  return `::highlight(${name}) { color: transparent; background-color: ${fill} }`;
}

/** Paints texts as "nothing" or as a "block", by default those of the last `shootLettering`. Null undoes it. */
function paintLettering(how, elements = null) {
  for (const undo of repaintUndos.splice(0)) undo();
  const nodes = how ? (elements?.map(findDescribed).filter(Boolean) ?? inShot) : [];
  const rules = new Set();
  const fills = [];
  for (const node of nodes) {
    const source = gradientSourceOf(holderOf(node));
    if (source) {
      hideGradient(source);
    } else if (node.nodeType === Node.ELEMENT_NODE) {
      rules.add(FIELD_RULES.nothing).add(FIELD_RULES[how]);
    } else {
      const fill = how === "block" ? letterStyleOf(node).webkitTextFillColor : "transparent";
      if (!fills.includes(fill)) fills.push(fill);
      rules.add(highlight(node, `evaluator-${fills.indexOf(fill)}`, fill));
    }
  }
  if (rules.size) repaintUndos.push(applyStyles([...rules].join("\n")));
}
