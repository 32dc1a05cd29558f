/** Show a page's text soon, without a jump, and with little work while Python starts. */

const root = document.documentElement;
/** The longest that a page's text is held back. */
const [PARSING_MS, FONTS_MS] = [500, 1500];
/** The fonts that bundling.mjs puts in the style sheet for formulas. */
const INLINED_FONTS = [
  "1em KaTeX_Main, KaTeX_Size1, KaTeX_Size2, KaTeX_Size3, KaTeX_Size4",
  "italic 1em KaTeX_Math",
];

/** Each frame of a half-read page is work that is done again, and delays the page's buttons. */
function paintOnceParsed(): void {
  const link = Object.assign(document.createElement("link"), { rel: "expect", href: "#notices" });
  link.setAttribute("blocking", "render");
  document.head.append(link);
  setTimeout(() => link.remove(), PARSING_MS);
}

/** Text with formulas would jump if it showed before their fonts were in. */
function revealOnceTypeset(): void {
  root.dataset.typesetting = "";
  const reveal = () => delete root.dataset.typesetting;
  setTimeout(reveal, FONTS_MS);
  const loadFonts = () => INLINED_FONTS.map((font) => document.fonts.load(font).catch(() => {}));
  document.head.addEventListener("load", loadFonts, { capture: true });
  // Layout asks for any other font, and this is called between a frame's layout and its paint.
  const observer = new ResizeObserver(() => {
    observer.disconnect();
    const isLoading = [...document.fonts].some(({ status }) => status === "loading");
    if (document.readyState !== "loading" && !isLoading) reveal();
    else document.fonts.ready.then(() => requestAnimationFrame(reveal));
  });
  observer.observe(root);
}

/** Lay out only what is in view, until main.ts lays out the rest. */
function layOutLazily(): void {
  root.dataset.lazyLayout = "";
  // A jump within such a page goes by guessed heights, so it is made again with the real ones.
  addEventListener("hashchange", () => {
    if (!("lazyLayout" in root.dataset)) return;
    delete root.dataset.lazyLayout;
    document.querySelector(":target")?.scrollIntoView();
  });
}

export function prepareFirstPaint(): void {
  const [visit] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const isOnDevice = Boolean(visit?.workerStart);
  const opensAtTop = !location.hash && visit?.type === "navigate";
  if (isOnDevice) paintOnceParsed();
  if (opensAtTop) layOutLazily();
  revealOnceTypeset();
}
