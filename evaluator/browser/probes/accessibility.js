// Runs axe-core, which the Python side has loaded into this world.

/** The elements whose contrast axe could settle as good from styles alone. All others are measured in pixels. */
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

async function runAxe({ contrast, large_text_contrast: largeContrast }) {
  const { axe } = /** @type {any} */ (globalThis);
  const context = turn ? freshRoot() : document;
  if (!context) return [];
  const contrastRatio = { normal: { expected: contrast }, large: { expected: largeContrast } };
  axe.configure({ noHtml: true });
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
