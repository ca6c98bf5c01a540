// The browser's storage. Playwright's saved state leaves session storage out.

const readSessionStorage = () => ({ ...sessionStorage });

/** Runs before the page's scripts on every load, and fills the storage on the first. */
function restoreSessionStorage(origin, entries) {
  if (location.origin !== origin || sessionStorage.length) return;
  for (const [key, value] of Object.entries(entries)) sessionStorage.setItem(key, value);
  storageAtStart = storageContents();
}

/** Ends the page, its listeners too, and leaves an empty one at `path`. What it still saves, the next load throws away. */
function retire(path) {
  tellAllFrames("freeze", true);
  tellAllFrames("fallSilent");
  window.stop();
  sessionStorage.clear();
  document.open();
  document.close();
  history.replaceState(null, "", location.origin + path);
  bequeathStorage({}, {});
}

/** What the storage of the next document starts with. The window's name is all that reaches it before its scripts run. */
function bequeathStorage(local, session) {
  window.name = RETIRED + JSON.stringify({ origin: window.origin, stores: [local, session] });
}

const RETIRED = "evaluator:retired ";
if (window === window.top && window.name.startsWith(RETIRED) && window.origin.startsWith("http")) {
  const { origin, stores } = JSON.parse(window.name.slice(RETIRED.length));
  window.name = "";
  for (const [index, store] of origin === window.origin ? [localStorage, sessionStorage].entries() : []) {
    store.clear();
    for (const [key, value] of Object.entries(stores[index])) store.setItem(key, value);
  }
}

/** An assignment such as `localStorage.theme = "dark"` calls no function, so it shows only in the contents. */
function storageContents() {
  const isAllowed = window === window.top && window.origin.startsWith("http");
  return isAllowed ? JSON.stringify([localStorage, sessionStorage].map((store) => Object.entries(store).sort())) : "";
}

let storageAtStart = storageContents();

function hasStored() {
  const wasWritten = tellAllFrames("takeEffects").flat().includes("storage") || storageContents() !== storageAtStart;
  return wasWritten && localStorage.length + sessionStorage.length > 0;
}
