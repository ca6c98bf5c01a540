// Runs axe-core, which the Python side has loaded into this world.

/** The elements whose contrast axe could settle as good. It is asked only about those whose colours are not plain. */
let clearedByAxe = new Set();
/** The two colours of those that it settled as weak. */
let weakByAxe = new Map();

const AXE_TAGS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];

const hasAxe = () => "axe" in globalThis && typeof (/** @type {any} */ (globalThis).axe.run) === "function";

const isTruncated = () => survey().truncated;

/** The smallest box around what the last action brought. */
function freshRoot() {
  const { fresh } = stageOf(survey());
  const elements = fresh.map((item) => item.element).filter((element) => element.ownerDocument === document);
  return lineage(elements[0]).find((box) => elements.every((element) => holds(box, element)));
}

/** Each text takes axe's contrast rule longer the larger the page is, so of a large page it gets a sample of each look. */
const CONTRAST_SAMPLE = { fromElements: 1500, each: 30 };
let judgesContrastOf = null;

/** Returns the elements that the rule would have judged, by their looks. It fills up as the rule runs. */
function sampleContrast(axe) {
  const rule = axe._audit.rules.find(({ id }) => id === "color-contrast");
  judgesContrastOf ??= rule.matches;
  const alike = new Map();
  const lookOf = (element) => {
    const { color, fontSize, fontWeight } = styleOf(element);
    return [kindOf(element), color, fontSize, fontWeight, opacityOf(element), backgroundsOf(element)].join();
  };
  const { elements, textNodes } = survey();
  const isForAxe = (node) => !plainColoursOf(node) && !scrollsOntoBackdrop(node);
  const inDoubt = new Set(textNodes.filter(isForAxe).map(holderOf));
  rule.matches = (element, ...rest) => {
    if (element.matches(LETTERED_FIELD)) return judgesContrastOf(element, ...rest);
    if (!inDoubt.has(element)) return false;
    if (elements.length <= CONTRAST_SAMPLE.fromElements) return judgesContrastOf(element, ...rest);
    const look = lookOf(element);
    const others = alike.get(look) ?? alike.set(look, []).get(look);
    const isLeftOut = others.length >= CONTRAST_SAMPLE.each;
    if (!isLeftOut && !judgesContrastOf(element, ...rest)) return false;
    others.push(element);
    return !isLeftOut;
  };
  return alike;
}

const backgroundsOf = remembered((element) => {
  if (!element) return "";
  const style = styleOf(element);
  const own = hasBackground(style) ? `${style.backgroundColor} ${style.backgroundImage.slice(0, 200)}` : "";
  return own + (isOutOfFlow(element) ? " placed " : "") + backgroundsOf(parentOf(element));
});

async function runAxe({ contrast, large_text_contrast: largeContrast }) {
  const { axe } = /** @type {any} */ (globalThis);
  const context = turn ? freshRoot() : document;
  if (!context) return [];
  const contrastRatio = { normal: { expected: contrast }, large: { expected: largeContrast } };
  axe.configure({ noHtml: true });
  const alike = sampleContrast(axe);
  const results = await axe.run(context, {
    runOnly: { type: "tag", values: AXE_TAGS },
    checks: { "color-contrast": { options: { contrastRatio } } },
    elementRef: true,
    selectors: false,
    iframes: false,
    preload: false,
  });
  const passed = results.passes.find((rule) => rule.id === "color-contrast")?.nodes ?? [];
  clearedByAxe = new Set(passed.map((node) => node.element));
  for (const elements of alike.values()) {
    const isGood = elements.slice(0, CONTRAST_SAMPLE.each).every((element) => clearedByAxe.has(element));
    if (isGood) for (const element of elements) clearedByAxe.add(element);
  }
  const failed = results.violations.find((rule) => rule.id === "color-contrast")?.nodes ?? [];
  weakByAxe = new Map(failed.map(({ element, any }) => [element, [any[0]?.data?.fgColor, any[0]?.data?.bgColor]]));
  return results.violations
    .filter((rule) => rule.id !== "color-contrast")
    .map((rule) => ({
      rule: rule.id,
      impact: rule.impact,
      help: rule.help,
      advice: tidy([...rule.nodes[0].none, ...rule.nodes[0].all, ...rule.nodes[0].any][0]?.message, 300),
      count: rule.nodes.length,
      elements: rule.nodes
        .filter((node) => node.element?.isConnected)
        .slice(0, 5)
        .map((node) => describe(node.element)),
    }));
}
