// Runs first in every page. Times are read here, in seconds, so the driver's delays are left out.
globalThis.probe = (() => {
  const TIMEOUT_MS = 120_000;
  const now = () => performance.now() / 1000;
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const cellAt = (index) => document.querySelectorAll("[data-cell]")[index];
  const press = (cell, action) => cell.querySelector(`[data-action=${action}]`).click();
  const painted = () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = resolve;
      requestAnimationFrame(() => port2.postMessage(0));
    });

  /** Settle with the first true value of `test`, which is tried after each change to the page. */
  function until(test, changes = { childList: true, characterData: true }) {
    return new Promise((resolve, reject) => {
      const observer = new MutationObserver(look);
      const timer = setTimeout(() => {
        reject(new Error(`No ${test} in: ${document.body.innerText.slice(-1500)}`));
      }, TIMEOUT_MS);
      function look() {
        const found = test();
        if (!found) return;
        observer.disconnect();
        clearTimeout(timer);
        resolve(found);
      }
      observer.observe(document, { subtree: true, ...changes });
      look();
    });
  }

  const rootHas = (selector) =>
    until(() => document.documentElement?.matches(selector) && now(), { attributes: true });

  /** Wait for the run that has just been asked for. It must begin, and end in "done". */
  async function finished(cell) {
    const changes = { attributeFilter: ["data-state"] };
    await until(() => cell.dataset.state === "running", changes);
    await until(() => cell.dataset.state !== "running", changes);
    cell.getBoundingClientRect(); // Layout is part of the result.
    const seconds = now();
    const text = cell.querySelector("[data-output]").textContent;
    if (cell.dataset.state !== "done") throw new Error(`${cell.dataset.state}: ${text}`);
    return { seconds, text, figures: cell.querySelectorAll("figure :is(svg, canvas)").length };
  }

  async function timed(cell, act) {
    const start = now();
    act();
    const result = await finished(cell);
    await painted();
    return { ...result, seconds: result.seconds - start, painted: now() - start };
  }

  function record(type) {
    const entries = [];
    const observer = new PerformanceObserver((list) => entries.push(...list.getEntries()));
    observer.observe({ type, buffered: true });
    return async () => {
      await painted();
      await pause(50); // An entry is queued only once its task or frame is over.
      return [...entries.splice(0), ...observer.takeRecords()];
    };
  }
  const [shifts, longTasks] = [record("layout-shift"), record("longtask")];

  return {
    /** A cell's result, with Run pressed as soon as it is in the page. */
    async firstRun(index) {
      await until(() => cellAt(index)?.querySelector("[data-action=run]"));
      press(cellAt(index), "run");
      return finished(cellAt(index));
    },
    /** What a peer has printed, once that includes `ending`. */
    printed: (ending) =>
      until(() => {
        const parts = document.querySelectorAll("[data-printed], .jp-OutputArea-output");
        const text = [...parts].map((part) => part.textContent).join("");
        return text.includes(ending) && { seconds: now(), text: text.replace(ending, "") };
      }),
    run: (index) => timed(cellAt(index), () => press(cellAt(index), "run")),
    async slide(index, value) {
      const cell = cellAt(index);
      const drawing = () =>
        cell.querySelector(".figures").innerHTML + cell.querySelector("canvas")?.toDataURL();
      const before = drawing();
      const input = Object.assign(cell.querySelector("input[type=range]"), { value });
      const move = () => input.dispatchEvent(new Event("input", { bubbles: true }));
      const result = await timed(cell, move);
      if (drawing() === before) throw new Error("The slider did not change the figure.");
      return result;
    },
    async stopThenRun(endless, next) {
      press(cellAt(endless), "run");
      await pause(1000);
      if (cellAt(endless).dataset.state !== "running") throw new Error("The loop is not running.");
      return timed(cellAt(next), () => {
        press(cellAt(endless), "stop");
        press(cellAt(next), "run");
      });
    },
    /** The same, on the page of stock Pyodide. */
    async restartThenRun(endless, next) {
      run(endless);
      await pause(1000);
      const start = now();
      restart();
      return { text: await run(next), seconds: now() - start };
    },
    /** The time that the page of stock Pyodide takes to run more code. */
    async runLive(code) {
      const start = now();
      const text = await run(code);
      if (text.includes("Traceback")) throw new Error(text);
      return now() - start;
    },
    offline: () => rootHas("[data-offline=ready]"),
    live: () => rootHas("[data-live]"),
    /** Bytes on the wire of this page's HTML, CSS and fonts. */
    async readingBytes() {
      await painted();
      await document.fonts.ready;
      const needed = ({ name }) => /\.(html|css|woff2?|ttf|otf)$/.test(name);
      const entries = ["navigation", "resource"].flatMap((t) => performance.getEntriesByType(t));
      return entries.filter(needed).reduce((sum, entry) => sum + entry.encodedBodySize, 0);
    },
    shift: async () => (await shifts()).reduce((sum, { value }) => sum + value, 0),
    /** The longest task since the last call, or 0 if none took over 50 ms. */
    longestTask: async () => Math.max(0, ...(await longTasks()).map((t) => t.duration / 1000)),
  };
})();
