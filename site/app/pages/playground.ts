/** The playground: the reader's notebook or one that came in a link, and its toolbar and panels. */

import { notebook } from "../cells/cell";
import { button, element, find, findAll } from "../dom";
import { gettext, ngettext } from "../language";
import { announce, notify } from "../notices";
import { CellList } from "../playground/cell-list";
import { contentsOf, isLink, linkTo } from "../saved/links";
import { addNotebook, BLANK, FIRST, notebooks, SavedNotebook } from "../saved/notebooks";
import * as store from "../saved/store";
import { setUpUploads } from "./uploads";

const loadTools = () => import("../playground/on-use");

class Playground {
  private readonly list: CellList;
  private readonly variables = find<HTMLDetailsElement>("#variables");
  private readonly name = find<HTMLInputElement>("#notebook-name");
  private refreshVariables: (() => void) | undefined;

  /** `linked` is shown in place of the reader's own notebook. */
  constructor(private linked: SavedNotebook | undefined) {
    this.list = new CellList(linked ?? notebooks()[0], {
      onStatus: () => this.onStatus(),
      onShare: () => this.use("share"),
    });
    for (const tool of findAll("[data-tool]"))
      tool.onclick = () => this.use(tool.dataset.tool ?? "");
    const picker = find<HTMLInputElement>("#open");
    picker.onchange = () => {
      for (const file of picker.files ?? []) this.open(file);
      picker.value = "";
    };
    this.name.oninput = () => {
      this.list.saved.open(this.name.value);
      this.show();
    };
    this.variables.ontoggle = () => this.showVariables();
    store.onChange(() => this.list.show(), "places");
    store.onChange(() => this.followOtherTab(), "notebooks");
    this.show();
    if (this.variables.open) this.showVariables();
  }

  async open(file: File): Promise<void> {
    try {
      const { readNotebook } = await loadTools();
      const { contents, notes } = await readNotebook(file);
      addNotebook(contents);
      this.showOwn();
      const kept = gettext("What you had before is under “Your notebooks”.");
      const opened = gettext("Opened {name}. Nothing in it has run.", { name: file.name });
      notify("notebook", [opened, ...notes, kept].join(" "));
    } catch (error) {
      notify("notebook", (error as Error).message);
    }
  }

  onUploadsChanged(): void {
    this.list.uploads++;
    this.list.show();
  }

  private async use(tool: string): Promise<void> {
    const cells = this.list.codeCells;
    try {
      if (tool === "run" && cells[0]) notebook.runFrom(cells[0].model);
      if (tool === "stop") for (const cell of cells) if (cell.model.isBusy) cell.stop();
      if (tool === "open") find("#open").click();
      if (tool === "save") await (await loadTools()).saveNotebook(this.list);
      if (tool === "share") await this.share();
      if (tool === "new") {
        addNotebook(BLANK);
        this.showOwn();
        this.list.items[0]?.cell.focus();
      }
      if (tool === "variables") {
        this.variables.open = true;
        find("summary", this.variables).focus();
      }
    } catch (error) {
      notify("export", (error as Error).message);
    }
  }

  private async share(): Promise<void> {
    const link = await linkTo(this.list.contents);
    const copied = navigator.clipboard?.writeText(link).then(() => gettext("The link is copied."));
    const message = (await copied?.catch(() => {})) ?? gettext("Copy this link: {link}", { link });
    notify(
      "export",
      `${message} ${gettext("It holds your code and text, and none of your files.")}`,
    );
  }

  private onStatus(): void {
    // A single cell needs no checkpoint, and making one would delay its first result.
    notebook.checkpointsEveryCell = notebook.cells.length > 1 || this.variables.open;
    this.refreshVariables?.();
  }

  private async showVariables(): Promise<void> {
    try {
      this.refreshVariables = (await loadTools()).refreshVariables;
      this.onStatus();
    } catch (error) {
      notify(
        "variables",
        gettext("The variables could not be listed. {reason}", {
          reason: (error as Error).message,
        }),
      );
    }
  }

  private followOtherTab(): void {
    const before = this.list.saved;
    this.show();
    if (this.list.saved.id === before.id) return;
    notify(
      "notebook",
      gettext("Another tab has opened this notebook. The last is under “Your notebooks”."),
    );
  }

  private showOwn(): void {
    if (this.linked) history.pushState(null, "", "playground.html");
    this.linked = undefined;
    this.show();
  }

  private show(): void {
    const { list, linked } = this;
    const own = notebooks();
    list.saved = linked ?? own[0];
    const { name, folder = "" } = list.saved.contents;
    if (this.name.value !== name) this.name.value = name;
    this.name.disabled = Boolean(linked);
    find("#folder").hidden = !folder;
    find("#folder code").textContent = `${"../".repeat(folder.split("/").length)}name.csv`;
    find("#shared").replaceChildren(...(linked ? this.banner() : []));
    find("#notebooks").replaceChildren(...own.slice(linked ? 0 : 1).map((one) => this.rowFor(one)));
    list.show();
  }

  private banner(): HTMLElement[] {
    const leave = () => location.assign("playground.html");
    const adopt = () => {
      addNotebook(this.list.contents);
      if (store.saving.isOn) leave();
      else
        notify(
          "link",
          gettext("Saving is off, so this code cannot be kept. Download it as a file."),
        );
    };
    const buttons = [
      button(gettext("Back to my own work"), leave),
      button(gettext("Make this my own"), adopt),
    ];
    return [
      element(
        "p",
        {},
        gettext(
          "This code came from a link, and opening a link runs nothing. The code and your edits to it are kept apart from your own work.",
        ),
      ),
      ...buttons,
    ];
  }

  private rowFor(saved: SavedNotebook): HTMLElement {
    const { length } = saved.cells;
    const name =
      saved.contents.name ||
      (saved.id === FIRST ? gettext("Your first notebook") : gettext("Untitled"));
    const open = button(name, () => {
      saved.open();
      this.showOwn();
      this.list.items[0]?.cell.focus();
      announce(gettext("Opened {name}.", { name }));
    });
    const erase = button(gettext("Delete"), () => {
      const restore = saved.erase();
      this.show();
      find("[data-tool=new]").focus();
      const undo = () => {
        restore();
        this.show();
      };
      notify(`erased ${saved.id.replace(/\W/g, "")}`, gettext("Deleted {name}.", { name }), {
        [gettext("Undo")]: undo,
      });
    });
    open.setAttribute("aria-label", gettext("Open {name}", { name }));
    erase.setAttribute("aria-label", gettext("Delete {name}", { name }));
    const size = element("span", {}, ngettext("{n} cell", "{n} cells", length));
    return element("li", {}, open, size, erase);
  }
}

export async function setUpPlayground(): Promise<void> {
  const { hash } = location;
  const contents = isLink(hash) ? await contentsOf(hash).catch(reportBadLink) : undefined;
  // A link has an id of its own, so neither it nor edits to it touch the reader's own work.
  const id = `link:${hash.slice(-16).replace(/\W/g, "")}`;
  const playground = new Playground(contents && new SavedNotebook(id, contents));
  addEventListener("hashchange", ({ oldURL }) => {
    if (isLink(location.hash) || (isLink(new URL(oldURL).hash) && !location.hash))
      location.reload();
  });
  setUpUploads({
    onChange: () => playground.onUploadsChanged(),
    onNotebook: (file) => playground.open(file),
  });
}

function reportBadLink(error: Error): undefined {
  notify("link", error.message);
  return undefined;
}
