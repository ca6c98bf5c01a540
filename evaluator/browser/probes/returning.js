// Tells whether a page is back where its load left it, so that the next control can be tried without another load.

/** @type {{address: string, looks: string, focus: any, left: number, top: number} | null} */
let whenLoaded = null;

function looksOfPage() {
  const page = survey();
  const told = (item) => [looksOf(item), coloursOf(item.element), item.rects, item.isText || isDisabled(item.element)];
  const rounded = (_key, value) => (typeof value === "number" ? Math.round(value) : value);
  const items = [...page.controls, ...page.texts].map(told);
  return JSON.stringify([items, page.elements.length, fieldValues(), storageContents()], rounded);
}

/** The same for two documents that have just loaded and look alike. Null once we have acted in this one. */
function digestOfLoad() {
  if (turn) return null;
  const looks = looksOfPage();
  let hash = 0;
  for (let index = 0; index < looks.length; index += 1) hash = (Math.imul(hash, 31) + looks.charCodeAt(index)) | 0;
  return `${innerWidth} ${location.pathname} ${looks.length} ${hash}`;
}

function noteLoadedState() {
  whenLoaded = { address: location.href, looks: looksOfPage(), focus: focusedElement(), left: scrollX, top: scrollY };
}

/** If the page looks as it did, the probes forget our actions. Timers that those set are held, as a load would end them. */
function startOver() {
  if (!whenLoaded || location.href.replace(/#$/, "") !== whenLoaded.address) return false;
  scrollTo({ left: whenLoaded.left, top: whenLoaded.top, behavior: "instant" });
  if (focusedElement() !== whenLoaded.focus) focusedElement()?.blur();
  forgetAll();
  if (looksOfPage() !== whenLoaded.looks) return false;
  history.replaceState(history.state, "", whenLoaded.address);
  [turn, hadModal, knownItems, clearedByAxe] = [0, false, new Map(), new Set()];
  forgetAll();
  hush(true);
  return true;
}
