/** A marked term is a link to its definition. The card that shows it in place loads on first use. */

const termAt = (target: EventTarget | null) =>
  (target as Element | null)?.closest?.<HTMLAnchorElement>("a.term:not(#definition *)");

async function show(term: HTMLAnchorElement, isWanted: () => boolean): Promise<void> {
  if (isWanted()) await (await import("./card")).showCard(term, isWanted);
}

export function setUpTerms(): void {
  let byMouse = true;
  const ignore = () => {}; // Where the definition cannot be fetched, the term is a plain link.
  addEventListener("pointerdown", ({ pointerType }) => {
    byMouse = pointerType === "mouse";
  });
  addEventListener("pointerover", ({ target, pointerType }) => {
    const term = pointerType === "mouse" && termAt(target);
    if (term) show(term, () => term.matches(":hover")).catch(ignore);
  });
  addEventListener("focusin", ({ target }) => {
    const term = termAt(target);
    if (term) show(term, () => term.matches(":focus-visible")).catch(ignore);
  });
  // A finger cannot hover, so its tap shows the card. A mouse and the Enter key follow the link.
  addEventListener("click", (event) => {
    const term = !byMouse && event.detail > 0 && termAt(event.target);
    if (!term) return;
    event.preventDefault();
    show(term, () => true).catch(() => location.assign(term.href));
  });
}
