// Recognises the signs by which a page says that it is loading.

const LOADING_VERB =
  "loading|fetching|retrieving|initiali[sz]ing|please wait|one moment|just a moment|cargando|chargement|carregando|caricamento|laden|lädt|wird geladen|werden geladen|ładowanie|laddar|загрузка|加载中|正在加载|読み込み中|로딩";
/** "Loading", or a short phrase with the verb that trails off in dots. "Loading bay two" is neither. */
const LOADING_WORDS = new RegExp(`^(${LOADING_VERB})$|(^|\\s)(${LOADING_VERB})(\\s.{0,40})?\\s?(…|\\.{2,})$`, "i");
const LOADING_NAME =
  /(^|[\s_-])(spinner|loader|preloader|loading|skeleton|shimmer|throbber|progressbar)($|[\s_-])|CircularProgress|Skeleton|Spinner/;

/** The properties that the element, or a pseudo-element of it, changes without end. */
function endlessChangesOf(element) {
  const animations = element.getAnimations({ subtree: true }).filter((animation) => {
    return animation.effect.target === element && animation.effect.getTiming().iterations === Infinity;
  });
  return animations.map((animation) => ({
    frames: JSON.stringify(animation.effect.getKeyframes()),
    duration: animation.effect.getComputedTiming().duration,
    isPseudo: Boolean(animation.effect.pseudoElement),
  }));
}

const pseudoWordsOf = (element) =>
  ["::before", "::after"].map((name) => getComputedStyle(element, name).content.slice(1, -1));

/** Whether there is anything to see in it. A spinner whose colour is undefined turns and paints nothing. */
function showsAnything(element) {
  const hasContent = element.matches(MEDIA) || element.ownerSVGElement || element.shadowRoot || element.hasChildNodes();
  const hasPseudo = ["::before", "::after"].some((name) => getComputedStyle(element, name).content !== "none");
  const hasPaint = paintsBox(element) || SIDES.some((side) => hasVisibleEdge(element, side));
  return Boolean(hasContent) || hasPseudo || hasPaint || styleOf(element).outlineStyle !== "none";
}

/** "words", "spinner", "skeleton" or "busy", or null if the element is no sign of loading. */
function loadingSignOf(element, animated) {
  const rect = rectOf(element);
  const isWordless =
    !element.textContent.trim() || !/\p{L}/u.test(tidy(element.textContent).replace(new RegExp(LOADING_VERB, "i"), ""));
  if (element.matches("progress:indeterminate, [role=progressbar]:not([aria-valuenow])") && animated.size)
    return "spinner";
  const changes = animated.has(element) ? endlessChangesOf(element) : [];
  const isSmall = widthOf(rect) <= 110 && heightOf(rect) <= 110;
  const spins = ({ frames, duration, isPseudo }) => /rotate/.test(frames) && duration <= 2500 && (isSmall || isPseudo);
  if (isWordless && changes.some(spins)) return showsAnything(element) ? "spinner" : null;
  if (pseudoWordsOf(element).some((words) => LOADING_WORDS.test(words))) return "words";
  // A striped bar that shows a share is no sign of waiting.
  const showsShare = (box) =>
    box.matches("[aria-valuenow], [class*=progress i], [class*=meter i]") ||
    (/%/.test(box.style?.width ?? "") && paintsBox(parentOf(box)) && parentOf(box).children.length === 1);
  if (lineage(element).slice(0, 2).some(showsShare)) return null;
  const isBlock =
    widthOf(rect) >= 40 && heightOf(rect) >= 6 && !isOutOfFlow(element) && styleOf(element).filter === "none";
  const isEmpty = isWordless && !element.matches(MEDIA) && !element.querySelector(MEDIA);
  if (
    isEmpty &&
    isBlock &&
    changes.some(({ frames, duration }) => /opacity|background|translateX/.test(frames) && duration <= 3000)
  ) {
    return "skeleton";
  }
  if (
    isWordless &&
    LOADING_NAME.test(element.getAttribute("class") ?? "") &&
    (paintsBox(element) || element.children.length)
  ) {
    return /skeleton|shimmer/i.test(hintsOf(element)) ? "skeleton" : "busy";
  }
  return element.matches("[aria-busy=true], progress:indeterminate") ? "busy" : null;
}

/** Whether something other than loading words stands right beside it, as "Deploying" does beside a status icon. */
function hasCaption(element) {
  const beside = lineage(element)
    .slice(1, 3)
    .find((box) => box.innerText?.trim());
  if (!beside || heightOf(rectOf(beside)) > heightOf(rectOf(element)) * 2 + 30) return false;
  return !new RegExp(`${LOADING_VERB}|…|\\.{3}`, "i").test(beside.innerText);
}

const isDataRequest = (entry) => ["fetch", "xmlhttprequest"].includes(entry.initiatorType);
const askedForData = () => performance.getEntriesByType("resource").some(isDataRequest);

/** A skeleton may be several bars that pulse as one. On a page that asked for no data, that is an illustration. */
function barsOf(skeleton) {
  const bars = [...skeleton.children].filter((child) => isShown(child) && paintsBox(child));
  return bars.length > 1 && askedForData() ? bars : [skeleton];
}

/** In any language, words that trail off beside a spinner, on a page that asked for data, say that it is waiting. */
function hasWaitingWords(element) {
  const words = tidy(parentOf(element).innerText);
  const trailsOff = words.length < 50 && /(…|\.{3})$/.test(words) && !nearest(element, "tr, li, article, dl");
  return trailsOff && askedForData();
}

function isNamedAsLoading(element) {
  const isNamed = (box) =>
    LOADING_NAME.test(hintsOf(box).toLowerCase()) || new RegExp(LOADING_VERB, "i").test(hintsOf(box));
  return lineage(element).slice(0, 2).some(isNamed) || (turn > 0 && hasWaitingWords(element));
}

/** The mark at the end of a long list that loads more once it is scrolled to. */
function endsList(element) {
  const isLong = (box) => box?.children.length >= 8;
  const follows = lineage(element)
    .slice(0, 3)
    .some((box) => isLong(box.previousElementSibling) || (isLong(box.parentElement) && !box.nextElementSibling));
  return follows && rectOf(element).top > innerHeight;
}

/** A bare "Loading" in a row that says other things is the state of a lorry, not of the page. */
function isStatusOfEntry(element) {
  const entry = nearest(element, "tr, li, article, dl");
  return (
    Boolean(entry) &&
    !/…|\.\./.test(element.innerText) &&
    tidy(entry.innerText).length > tidy(element.innerText).length + 3
  );
}

const MENTION_OF_LOADING = new RegExp(LOADING_VERB.replaceAll(" ", "\\s*"), "i");
/** Far cheaper than its rendered text. A slot has none of its own. */
const mentionsLoading = (element) => MENTION_OF_LOADING.test(element.textContent) || !element.textContent.trim();

function findLoadingSigns(page) {
  const animated = new Set(
    knownRoots.flatMap((root) => root.getAnimations()).map((animation) => animation.effect?.target),
  );
  const isSeen = (element) => isShown(element) && itemOf(element).reachable > 0.3 && !endsList(element);
  const spoken = page.texts.filter(
    (item) => mentionsLoading(item.element) && LOADING_WORDS.test(tidy(item.element.innerText ?? item.node.data)),
  );
  const signs = spoken
    .filter(
      (item) =>
        !nearest(item.element, "code, pre, th, option, label, a, nav") &&
        !isStatusOfEntry(item.element) &&
        isSeen(item.element),
    )
    .map((item) => ({ element: item.element, form: "words" }));
  for (const element of page.elements) {
    const mayBeOne =
      animated.has(element) ||
      element.matches("progress, [role=progressbar], [aria-busy], :is(div, ul, ol, tbody, section, p):empty") ||
      LOADING_NAME.test(element.getAttribute("class") ?? "");
    const form = mayBeOne && loadingSignOf(element, animated);
    if (!form || !isSeen(element)) continue;
    for (const part of form === "skeleton" ? barsOf(element) : [element]) signs.push({ element: part, form });
  }
  return signs.slice(0, 12).map(({ element, form }) => ({
    element: describe(element),
    form,
    named: isNamedAsLoading(element),
    captioned: form !== "words" && hasCaption(element),
  }));
}
