// Finds forms, with or without a `form` element, and types into them.

const FIELD = "textarea, select, input:not([type=hidden], [type=submit], [type=button], [type=reset], [type=image])";
const TYPED_FIELD = "textarea, input:not([type=checkbox], [type=radio], [type=range], [type=color], [type=file])";
const SUBMIT_WORDS =
  /^(\+|＋)$|\b(add|save|submit|send|create|post|sign ?(in|up)|log ?in|register|subscribe|join|book|continue|next|apply|search|go)\b/i;

const isSubmitButton = (element) => element.matches("button, input") && ["submit", "image"].includes(element.type);

/** The fields that go with a button outside any form: those in the smallest box around both. */
function looseFieldsOf(button, fields, buttons) {
  const loose = fields.filter((field) => !field.form);
  const box = lineage(button)
    .slice(1, 4)
    .find((node) => loose.some((field) => holds(node, field) && field.matches(TYPED_FIELD)));
  if (!box || button.matches(`${OPENER}, a`)) return [];
  const rivals = buttons.filter((other) => holds(box, other));
  const submitters = rivals.filter((other) => SUBMIT_WORDS.test(nameOf(other)));
  const isAlone =
    rivals.length === 1 &&
    /\p{L}{2}/u.test(button.innerText) &&
    box.children.length <= 6 &&
    !box.querySelector("textarea") &&
    !/copy|show|clear|print|export|download|reset/i.test(nameOf(button));
  const inside = loose.filter((field) => holds(box, field));
  const follows = inside.every((field) => field.compareDocumentPosition(button) & Node.DOCUMENT_POSITION_FOLLOWING);
  return follows && (isAlone || (submitters[0] === button && rivals.length <= 4)) ? inside : [];
}

/** @returns {Array<{button: any, fields: any[]}>} */
function listForms(stage, freshItems) {
  const isWritable = (field) => !field.disabled && !field.readOnly;
  const isVisibleField = (field) => field.matches(FIELD) && (isShown(field) || [...(field.labels ?? [])].some(isShown));
  const fields = stage.elements.filter((element) => isVisibleField(element) && isWritable(element));
  const buttons = stage.front
    .filter((item) => !item.isText && item.element.matches(BUTTON))
    .map((item) => item.element);
  const fresh = new Set(freshItems.map((item) => item.element));
  const submitterOf = (form) => {
    const own = buttons.filter((button) => button.form === form);
    const declared = own.filter(isSubmitButton);
    const worded = (list) => list.find((button) => SUBMIT_WORDS.test(nameOf(button)));
    return (
      declared.find((button) => button.getAttribute("type") === "submit") ??
      worded(declared) ??
      declared.at(-1) ??
      worded(own)
    );
  };
  const fieldsOf = (button) => {
    if (!button.form) return looseFieldsOf(button, fields, buttons);
    return submitterOf(button.form) === button ? fields.filter((field) => field.form === button.form) : [];
  };
  const forms = buttons.map((button) => ({ button, fields: fieldsOf(button) }));
  // A line with no button answers to typing or to Enter. There the field stands in for the button.
  const isAlone = (field) =>
    field.matches(TEXT_FIELD) && field.localName === "input" && !forms.some((form) => form.fields.includes(field));
  const lines = fields
    .filter((field) => isAlone(field) && !field.value && !field.matches("[type=password]"))
    .slice(0, 3);
  forms.push(...lines.map((field) => ({ button: field, fields: [field] })));
  return forms.filter(
    (form) => form.fields.length && [form.button, ...form.fields].some((element) => fresh.has(element)),
  );
}

/** The option that is picked when a `select` is tried. */
const nextOption = (element) =>
  element.localName === "select"
    ? [...element.options].find((option) => option.value && !option.disabled && !option.selected)
    : undefined;

function describeField(field) {
  const attribute = (name) => field.getAttribute(name) ?? "";
  return {
    element: describe(field),
    type: field.localName === "input" ? field.type : field.localName,
    hints: tidy(
      [nameOf(field), ...["name", "id", "placeholder", "autocomplete", "inputmode"].map(attribute)].join(" "),
      300,
    ),
    group: attribute("name"),
    placeholder: attribute("placeholder"),
    filled: ["checkbox", "radio"].includes(field.type) ? field.checked : field.value !== "",
    required: field.required || attribute("aria-required") === "true" || nameOf(field).includes("*"),
    minimum: attribute("min"),
    maximum: attribute("max"),
    min_length: Math.max(0, field.minLength ?? 0),
    max_length: field.maxLength > 0 ? field.maxLength : null,
    pattern: attribute("pattern"),
    option: tidy(nextOption(field)?.label ?? "", 100),
  };
}

function describeForm({ button, fields }) {
  const box = button.form ?? lineage(parentOf(button)).find((node) => fields.every((field) => holds(node, field)));
  const surroundings =
    lineage(box)
      .slice(0, 3)
      .findLast((node) => node.innerText?.length < 700) ?? box;
  const heading = surroundings.querySelector("h1, h2, h3, legend")?.innerText ?? "";
  const choosers = [...box.querySelectorAll("button[role=combobox]")].filter(isShown);
  return {
    fields: fields.slice(0, 30).map(describeField),
    has_button: !fields.includes(button),
    choosers: choosers.map(describe),
    hints: tidy(
      `${hintsOf(box)} ${box.getAttribute("action") ?? ""} ${nearest(box, "search, [role=search]") ? "search" : ""}`,
      300,
    ),
    heading: tidy(heading),
    text: tidy(surroundings.innerText, 700),
  };
}

/** Types a value, ticks a box or picks an option. Tells whether the field was there. */
function fillField(described, value) {
  const field = findControl(described) ?? findElement(described.selector);
  if (!field) return false;
  if (["checkbox", "radio"].includes(field.type)) {
    if (!field.checked) field.click();
    return true;
  }
  field.focus({ preventScroll: true });
  if (field.matches(TEXT_FIELD)) {
    field.select();
    if (field.ownerDocument.execCommand("insertText", false, value)) return true;
  }
  if (field.matches("select")) {
    const option = nextOption(field);
    if (option) option.selected = true;
  } else {
    field.value = value;
  }
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  return true;
}

/** The first choice of a list that a button has just opened. */
function firstOption() {
  const option = survey().controls.find((item) => item.turn === turn && item.element.matches("[role=option]"));
  return option ? describe(option.element) : null;
}

/** Gives every empty field some text and scrolls down, so that "Clear" and "Back to top" have work to do. */
function giveWork() {
  for (const { element } of survey().controls) {
    if (element.matches(TEXT_FIELD) && !element.value && !element.readOnly) fillField(describe(element), "12");
  }
  for (const scroller of mainScrollers()) scroller.scrollBy({ top: 200, behavior: "instant" });
}

/** Whether a form's button, or the page, says that the form is still being sent. */
function looksBusy(button) {
  const page = survey();
  const control = findControl(button);
  const trailsOff = page.texts.some((item) => item.turn === turn && /(…|\.{3})$/.test(item.node.data.trim()));
  return trailsOff || Boolean(control && isDisabled(control)) || findLoadingSigns(page).length > 0;
}
