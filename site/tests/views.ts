/** Cells without a page. */

import { CellModel, type Screen, type Status, type View } from "../app/notebook/model";
import type { Notebook } from "../app/notebook/notebook";
import type { Program, RunEvent } from "../app/python/protocol";

export class TextView implements View {
  positions: Record<string, number> = {};
  text = "";
  /** How many runs it has shown. */
  screens = 0;
  status = {} as Status;
  onEvent: (event: RunEvent) => void = () => {};
  readonly model: CellModel;

  /** It goes below all the notebook's other cells, and uses them. */
  constructor(
    notebook: Notebook,
    public code: string,
    settings: Partial<Program> = {},
  ) {
    const original = { code, seed: "0", name: `cell ${notebook.cells.length + 1}`, ...settings };
    this.model = new CellModel(this, original, [...notebook.cells], true);
    notebook.cells.push(this.model);
  }

  inputs() {
    return { code: this.code, positions: { ...this.positions } };
  }

  open(): Screen {
    this.text = "";
    this.screens++;
    return {
      add: (event) => {
        if (event.type === "restart") this.text = "";
        if (event.type === "text") this.text += event.text;
        if (event.type === "error") this.text += "error";
        this.onEvent(event);
      },
      fail: (error) => {
        this.text = String(error);
      },
      finish: async () => {},
      abandon() {},
    };
  }

  update(status: Status): void {
    this.status = status;
  }
}
