// What a curious person could try next, where to click for it, and what a click then did.

const BUTTON =
  "button, input:is([type=button], [type=submit], [type=reset], [type=image]), [role=button], [role=tab], [role=menuitem]";
const OPENER =
  "[aria-haspopup], [aria-expanded], [aria-controls], [popovertarget], [data-toggle], [data-bs-toggle], summary, [role=tab]";
const SELECTED = `[aria-selected=true], [aria-pressed=true], [aria-checked=true], [aria-current]:not([aria-current=false]),
  [data-state=active], [data-state=on], [data-active=true], [class*=active i]:not([class*="active:"], [class*=inactive i]), [class*=selected i], [class*=current i]`;

/** A link that stays on the page and does more than scroll it. The crawl follows the others. */
function isScriptedLink(link) {
  const href = link.getAttribute("href").trim();
  if (link.matches(OPENER) || /^(javascript:|#!?$|$)/i.test(href)) return true;
  if (!/^#[^/!]/.test(href)) return false;
  const target = link.getRootNode().getElementById(href.slice(1));
  return !target?.checkVisibility({ visibilityProperty: true, opacityProperty: true });
}

/** A box that holds a hidden, positioned panel may show it under the pointer. */
function mayOpenOnHover(element) {
  if (askPage("handlesHover", null, element) || element.matches("[aria-haspopup]:is(a, li)")) return true;
  const isHiddenPanel = (box) => {
    const isHidden = styleOf(box).display === "none" || !isShown(box);
    return (
      styleOf(box).position === "absolute" &&
      isHidden &&
      !box.hidden &&
      box.textContent.trim().length > 1 &&
      box.offsetWidth !== 1
    );
  };
  const parent = parentOf(element);
  const around = [...element.children, ...(parent.children.length <= 3 ? parent.children : [])];
  return around.some((box) => box !== element && isHiddenPanel(box) && !isConcealed(box));
}

/** The navigation bar or side bar that holds it, where only a class says so. A box around the whole page is none. */
function barOf(element) {
  const bar = nearest(element, "main, [role=main], [class*=navbar i], [class*=sidebar i]");
  const isSlim = (rect) => widthOf(rect) < innerWidth * 0.7 || heightOf(rect) < innerHeight * 0.25;
  return bar && !nearest(bar, "main, [role=main]") && isInNavigation(element) && isSlim(rectOf(bar)) ? bar : null;
}

function isSorter(element) {
  const heading = nearest(element, "thead th, [role=columnheader]");
  return (
    Boolean(heading) && (heading === element || heading.hasAttribute("aria-sort") || /sort/i.test(hintsOf(element)))
  );
}

function candidateOf(element, gesture) {
  return {
    gesture,
    element: describe(element),
    href: element.matches("a[href]") ? element.href : null,
    is_button: element.matches(BUTTON),
    is_opener: element.matches(OPENER) || /menu|burger|toggle/i.test(hintsOf(element)),
    is_sorter: isSorter(element),
    option: tidy(nextOption(element)?.label ?? "", 100),
    is_shared: Boolean(nearest(element, PAGE_FRAME) ?? barOf(element) ?? (turn ? null : pinOf(element))),
    hints: tidy(`${hintsOf(element)} ${element.querySelector("svg, i")?.getAttribute("class") ?? ""}`, 400),
  };
}

/** The forms and controls that the last action brought, or all of them on a page that has just loaded. */
function listCandidates(withLinks) {
  const stage = stageOf(survey());
  const inReach = stage.fresh.filter((item) => !item.isText && item.reachable > 0.3 && !isSetAside(item.element));
  const forms = listForms(stage, inReach);
  const usable = inReach.map((item) => item.element).filter((element) => !isDisabled(element));
  const isPressable = (element) => {
    if (
      forms.some((form) => form.button === element) ||
      element.matches("[role=slider], [role=textbox], [contenteditable]")
    )
      return false;
    if (element.matches("a[href]")) return isScriptedLink(element) || (withLinks && element.origin === location.origin);
    return !element.matches("textarea, input") || element.matches(`${BUTTON}, [type=checkbox], [type=radio]`);
  };
  // A hover menu may hang on plain text, which is no control.
  const labels = stage.fresh
    .filter((item) => item.isText && nearest(item.element, PAGE_FRAME))
    .map((item) => item.element);
  const hovered = [...new Set([...usable, ...labels.filter((label) => !nearest(label, CONTROL))])].filter(
    mayOpenOnHover,
  );
  const few = (elements, each) =>
    sampleBy(
      sampleBy(elements, (e) => `${kindOf(e)} ${nameOf(e).replace(/\d+/g, "")}`),
      kindOf,
      each,
    );
  const isMinor = (element) => !element.matches(`${BUTTON}, a, label, summary`);
  const pressed = usable.filter(isPressable);
  return [
    ...sampleBy(forms, (form) => `${kindOf(form.button)} ${nameOf(form.button)} ${nameOf(form.fields[0])}`).map(
      (form) => ({
        ...candidateOf(form.button, "submit"),
        form: describeForm(form),
      }),
    ),
    ...few(
      pressed.filter((element) => !isMinor(element)),
      8,
    ).map((element) => candidateOf(element, "click")),
    ...few(pressed.filter(isMinor), 3).map((element) =>
      candidateOf(element, element.matches("select") ? "select" : "click"),
    ),
    ...few(hovered, 4).map((element) => candidateOf(element, "hover")),
  ].slice(0, 120);
}

/** The described control, by its selector or, where the page has been rearranged, by its kind and name. */
function findControl(described) {
  forgetAll();
  const found = findElement(described.selector);
  if (found && fragmentsOf(found).length && (kindOf(found) === described.kind || nameOf(found) === described.name))
    return found;
  const isIt = (element) => kindOf(element) === described.kind && nameOf(element) === described.name;
  return walkPage().elements.find((element) => isIt(element) && fragmentsOf(element).length) ?? null;
}

/** Scrolls as a person would, and gives a point at which a click reaches the control. Null if there is none. */
function aimAt(described) {
  const control = findControl(described);
  if (!control || isDisabled(control) || !isLaidOut(control)) return null;
  const freePoint = () =>
    samplePoints(control).find(({ x, y }) => stackAt(x, y)[0] && standsInFor(stackAt(x, y)[0], control));
  let point = shareIn(boundsOf(control), openingOf(control)) > 0.95 && freePoint();
  const scrolled = !point;
  for (const [down, across] of SCROLL_STOPS) {
    if (point) break;
    scrollToward(control, down, across);
    point = freePoint();
  }
  scrolledByUs.clear();
  return point ? { ...point, scrolled } : null;
}

const hasControl = (described) => Boolean(findControl(described));

/** Holds the page's timers back if it has the control, where one is described, and shows no sign of loading. */
function hushIfReady(described) {
  const { elements, texts } = walkPage();
  const page = { elements, texts: texts.filter((node) => mentionsLoading(parentOf(node))).map(itemOf) };
  const isReady = (!described || hasControl(described)) && !findLoadingSigns(page).length;
  if (isReady) hush(true);
  return isReady;
}

const countFresh = () => stageOf(survey()).fresh.length;

let beforeAction = { focus: null, values: "", stored: null };

function focusedElement() {
  let element = /** @type {any} */ (document.activeElement);
  while ((element?.shadowRoot ?? element?.contentDocument)?.activeElement) {
    element = (element.shadowRoot ?? element.contentDocument).activeElement;
  }
  return element;
}

function fieldValues() {
  const fields = knownRoots.flatMap((root) => [...root.querySelectorAll("input, textarea, select")]);
  return fields.map((field) => `${field.value} ${field.checked}`).join("\n");
}

/** From here on, changes count as the answer to our action. */
function beginAction() {
  noteChanges(changeObserver.takeRecords());
  tellAllFrames("takeEffects");
  Object.assign(activity, {
    changes: 0,
    refusals: 0,
    scrolls: 0,
    firstInput: Math.min(activity.firstInput, performance.now()),
  });
  beforeAction = { focus: focusedElement(), values: fieldValues(), stored: storageContents() };
  phase = "acting";
}

/** What has happened since `beginAction`. On a page that has loaded since, everything is new. */
function endAction(described) {
  phase = "idle";
  const control = findControl(described);
  const stage = stageOf(survey());
  const focus = focusedElement();
  const happened = {
    dom: activity.changes > 0,
    scroll: activity.scrolls > 0,
    refusal: activity.refusals > 0,
    value: fieldValues() !== beforeAction.values,
    storage: storageContents() !== (beforeAction.stored ?? storageAtStart),
    focus: focus !== beforeAction.focus && focus !== document.body && !holds(focus, control),
    reveal: stage.fresh.some((item) => !changedUnasked.has(item.node) && !changedUnasked.has(item.element)),
    recolour: stage.front.some(isRecoloured),
  };
  const effects = [...Object.keys(happened).filter((name) => happened[name]), ...tellAllFrames("takeEffects").flat()];
  return [...new Set(effects)].filter(Boolean).sort();
}

/** Whether a control shows a tooltip now, which is all that an information button promises. */
function showsTip(described) {
  const control = findControl(described);
  const describer = control?.getRootNode().getElementById(control.getAttribute("aria-describedby") ?? "");
  return (
    Boolean(control) &&
    (pseudoWordsOf(control).some((words) => words.length > 10) || Boolean(describer?.matches("[role=tooltip]")))
  );
}

/** What may explain that a control did nothing, and the controls beside it that would give it something to do. */
function examineIdle(described) {
  const control = findControl(described);
  if (!control) return null;
  const { controls } = survey();
  const others = controls
    .map((item) => item.element)
    .filter((other) => other !== control && other.matches(BUTTON) && !isDisabled(other));
  const group = lineage(control)
    .slice(1, 4)
    .find((box) => others.some((other) => holds(box, other)));
  const peers = others.filter((other) => holds(group, other));
  return {
    handler: askPage("pressHandler", null, control),
    is_native: control.matches("a, [type=reset]") || Boolean(control.form && isSubmitButton(control)),
    selected: control.matches(SELECTED) || parentOf(control).matches("li.active, [aria-selected=true]"),
    peers: peers.slice(0, 3).map(describe),
  };
}

/** Waits while a loop of timers runs, so that what it changes by itself is known and not put down to our click. */
async function watchUnasked(limitMs) {
  const start = performance.now();
  phase = "watching";
  while (hasTimers(0) && performance.now() - start < limitMs) await nextPoll();
  phase = "idle";
}

/** Whether the last action changes the DOM through a loop of timers that was running already. */
async function changesSoon(limitMs) {
  const start = performance.now();
  phase = "acting";
  while (!activity.changes && hasTimers(0) && performance.now() - start < limitMs) await nextPoll();
  phase = "idle";
  return activity.changes > 0;
}

function canvasContents() {
  const read = (canvas) => {
    try {
      return canvas.toDataURL();
    } catch {
      return "";
    }
  };
  return walkPage()
    .elements.filter((element) => element.localName === "canvas")
    .slice(0, 4)
    .map(read);
}
