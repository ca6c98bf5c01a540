// What is on the page in words, to compare before and after a form is sent or data arrives.

const NOTICE =
  "[role=status], [role=alert], [aria-live]:not([aria-live=off]), output, [class*=toast i], [class*=snack i], [class*=alert i]";
const CHAT = /(^|[\s_-])(chat|chatbox|conversation|bubble|assistant|terminal|console)($|[\s_-])/i;

function isReddish(colour) {
  const [red, green, blue, alpha] = rgbaOf(colour);
  return alpha > 0.3 && red > 130 && red - green > 55 && red - blue > 45;
}

/** Whether it is an entry of a list, a row of a table, or one of several like boxes. */
function isListed(element) {
  const isEntry = (box) => {
    if (box.matches("li, tr, article, [role=listitem], [role=row]")) return true;
    const isTwin = (other) => other?.localName === box.localName && other.classList[0] === box.classList[0];
    const hasTwin = box.className && [box.previousElementSibling, box.nextElementSibling].some(isTwin);
    return (
      hasTwin ||
      /list|items|entries|feed|board|cards|rows|notes/i.test(
        parentOf(box) ? hintsOf(parentOf(box)).replace(/items-\w+/g, "") : "",
      )
    );
  };
  return !nearest(element, "form") && lineage(element).slice(0, 4).some(isEntry);
}

/** Every text in reach, with what its place and colour say about it, and the fields that are marked as wrong. */
function readScene() {
  const page = survey();
  const isAlarming = (box) =>
    /error|invalid|danger|destructive|warning/i.test((box.getAttribute("class") ?? "").replace(/\S+:\S+/g, ""));
  const texts = page.texts.filter((item) => item.reachable > 0).slice(0, 2000);
  const fields = page.controls.map((item) => item.element).filter((element) => element.matches(FIELD));
  const isMarked = (field) =>
    field.matches("[aria-invalid=true]") || isAlarming(field) || isReddish(styleOf(field).borderBottomColor);
  return {
    texts: texts.map(({ node, element }) => ({
      text: tidy(node.data, 200),
      alarming: isReddish(styleOf(element).color) || lineage(element).slice(0, 2).some(isAlarming),
      notice: Boolean(nearest(element, NOTICE)) && !nearest(element, "li, tr"),
      listed: isListed(element),
      in_control: Boolean(nearest(element, `${BUTTON}, a`)),
      in_chat:
        Boolean(nearest(element, "[role=log]")) ||
        lineage(element)
          .slice(0, 5)
          .some((box) => CHAT.test(hintsOf(box))),
    })),
    marked_fields: fields.filter(isMarked).length,
    values: fields.map((field) => tidy(field.value, 200)),
    entries: page.elements.filter((element) => element.matches("li, tr, article")).length,
  };
}

/** The element that shows the given words. */
function findWords(words) {
  const item = survey().texts.find((text) => text.node.data.toLowerCase().includes(words.toLowerCase()));
  return item ? describe(item.node) : null;
}

/** The page while its data was held back. */
let whileWaiting = { texts: new Set(), shapes: [], pictures: 0, disabled: 0 };

const countDisabled = (page) => page.controls.filter((item) => isDisabled(item.element)).length;

function rememberWaiting() {
  const page = survey();
  const isShape = (element) => !element.textContent.trim() && paintsBox(element) && areaOf(rectOf(element)) >= 64;
  whileWaiting = {
    texts: new Set(page.texts.map((item) => tidy(item.node.data))),
    shapes: page.elements.filter((element) => isShape(element) && !element.matches(CONTROL)),
    pictures: page.elements.filter(isPictureOfSize).length,
    disabled: countDisabled(page),
  };
}

/** What came with the data, and what gave way to it. */
function compareWithWaiting() {
  const page = survey();
  const texts = new Set(page.texts.map((item) => tidy(item.node.data)));
  const arrived = page.texts.filter(
    (item) => !whileWaiting.texts.has(tidy(item.node.data)) && !nearest(item.element, PAGE_FRAME),
  );
  const hasGone = (shape) => !shape.isConnected || !areaOf(rectOf(shape)) || !paintsBox(shape);
  return {
    arrived: arrived.slice(0, 1).map((item) => describe(item.node)),
    arrived_texts: arrived.length,
    arrived_entries: new Set(arrived.map((item) => nearest(item.element, "li, tr, article")).filter(Boolean)).size,
    arrived_letters: arrived.reduce((sum, item) => sum + tidy(item.node.data, 500).length, 0),
    arrived_pictures: Math.max(0, page.elements.filter(isPictureOfSize).length - whileWaiting.pictures),
    departed_texts: [...whileWaiting.texts].filter((text) => !texts.has(text)).slice(0, 20),
    departed_shapes: whileWaiting.shapes.filter(hasGone).length,
    enabled_controls: Math.max(0, whileWaiting.disabled - countDisabled(page)),
  };
}
