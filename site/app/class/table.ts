/** The table of students and their marks. */

import { button, element, find, findAll } from "../dom";
import { formatDate, gettext, locale, N_ } from "../language";
import type { Exercise, Question, Scope } from "./course";
import { count, countClaimed, labelOf, type Mark, type Row, STATUSES, type Status } from "./marks";

interface Column {
  heading: string;
  value(row: Row): string | number | undefined;
  /** How the value is shown, if not as it is. */
  text?(row: Row): string;
}

export interface Listener {
  openStudent(row: Row, item?: Exercise | Question): void;
  openItem(item: Exercise | Question): void;
}

const TOTALS: [heading: string, total: (marks: Mark[]) => number][] = [
  [N_("Claimed"), countClaimed],
  [N_("Verified"), (marks) => count(marks, "verified")],
];

const collator = new Intl.Collator(locale(), { numeric: true });

export function dateOf(at: number): string {
  return formatDate(at, { dateStyle: "medium", timeStyle: "short" });
}

export class Table {
  private readonly table = find<HTMLTableElement>("#marks");
  private lines = new Map<Row, HTMLTableRowElement>();
  private columns: Column[] = [];
  private items: (Exercise | Question)[] = [];
  private order = { column: 0, sign: 1 };
  /** The rows that match the search, in the order shown. */
  shown: Row[] = [];

  constructor(private readonly listener: Listener) {
    find("#search").oninput = () => this.arrange();
    for (const filter of findAll("[data-filter]")) {
      filter.onclick = () => {
        filter.ariaPressed = String(filter.ariaPressed !== "true");
        this.arrange();
      };
    }
  }

  show(rows: Row[], scope: Scope): void {
    this.columns = columnsFor(rows, scope);
    // A whole course has too many questions for a column each.
    const hasQuestions = scope.id || !scope.exercises.length;
    this.items = [...scope.exercises, ...(hasQuestions ? scope.questions : [])];
    if (this.order.column >= this.columns.length) this.order = { column: 0, sign: 1 };
    this.lines = new Map(rows.map((row) => [row, this.lineFor(row)]));
    find("thead", this.table).replaceChildren(this.headings());
    find("tfoot", this.table).replaceChildren(...TOTALS.map(([heading]) => this.footer(heading)));
    this.update();
    this.arrange();
  }

  /** Bring the cells up to date, and touch only those that have changed. */
  update(): void {
    const { columns, items } = this;
    const marks = [...this.lines].map(([row, line]) => {
      const cells = [...line.cells];
      for (const [at, { value, text = value }] of columns.entries()) {
        if (at) setText(cells[at] as HTMLElement, String(text(row) ?? ""));
      }
      const own = row.marks.slice(0, items.length);
      for (const [at, mark] of own.entries())
        setMark(cells[columns.length + at] as HTMLElement, mark);
      return own;
    });
    for (const [line, [, total]] of TOTALS.entries()) {
      const [, , ...cells] = this.table.tFoot?.rows[line]?.cells ?? [];
      for (const [at, cell] of cells.entries()) {
        setText(cell, String(total(marks.map((own) => own[at] as Mark))));
      }
    }
  }

  private footer(heading: string): HTMLElement {
    return element(
      "tr",
      {},
      element("th", { scope: "row" }, gettext(heading)),
      element("td", { colspan: this.columns.length - 1 }),
      ...this.items.map(() => element("td")),
    );
  }

  private headings(): HTMLElement {
    const sortBy = (column: number) => {
      this.order = { column, sign: column === this.order.column ? -this.order.sign : 1 };
      this.arrange();
    };
    return element(
      "tr",
      {},
      ...this.columns.map(({ heading }, at) =>
        element(
          "th",
          { scope: "col" },
          button(heading, () => sortBy(at)),
        ),
      ),
      ...this.items.map((item) => {
        const open = button("", () => this.listener.openItem(item));
        open.append(element("span", {}, item.title));
        return element("th", { scope: "col", class: "item", title: item.title }, open);
      }),
    );
  }

  private lineFor(row: Row): HTMLTableRowElement {
    const { name, lookalikes } = row.student;
    const heading = element(
      "th",
      { scope: "row" },
      element("button", { type: "button", dir: "auto", title: name }, name),
    );
    if (lookalikes.length) {
      const label = gettext("Another student has this name or number.");
      heading.append(element("span", { role: "img", title: label, "aria-label": label }, "⚠"));
    }
    const cells = [...this.columns.slice(1), ...this.items].map(() => element("td"));
    const line = element("tr", {}, heading, ...cells);
    line.onclick = ({ target }) => {
      const at = cells.indexOf(target as HTMLTableCellElement) + 1 - this.columns.length;
      this.listener.openStudent(row, this.items[at]);
    };
    return line;
  }

  /** Filter and sort the rows. */
  arrange(): void {
    const { column, sign } = this.order;
    const { value } = this.columns[column] as Column;
    const sought = find<HTMLInputElement>("#search").value.trim().toLowerCase();
    const filters = findAll("[data-filter][aria-pressed=true]");
    const wanted = filters.map(({ dataset }) => dataset.filter as Status);
    const matches = ({ student: { name, number, account } }: Row) =>
      [name, number, account?.name, account?.id].join(" ").toLowerCase().includes(sought);
    this.shown = [...this.lines.keys()]
      .filter(matches)
      .filter((row) => wanted.every((status) => count(row.exercises, status)))
      .map((row) => ({ row, key: String(value(row) ?? "") }))
      .sort((a, b) => sign * collator.compare(a.key, b.key))
      .map(({ row }) => row);
    find("tbody", this.table).replaceChildren(
      ...this.shown.map((row) => this.lines.get(row) as Node),
    );
    for (const cell of this.table.tHead?.rows[0]?.cells ?? []) {
      cell.ariaSort = cell.cellIndex !== column ? null : sign > 0 ? "ascending" : "descending";
    }
  }
}

function columnsFor(rows: Row[], { exercises, questions }: Scope): Column[] {
  const columns: (Column | false)[] = [
    { heading: gettext("Student"), value: ({ student }) => student.name },
    rows.some(({ student }) => student.number) && {
      heading: gettext("Student number"),
      value: ({ student }) => student.number,
    },
    rows.some(({ student }) => student.account) && {
      heading: gettext("Platform ID"),
      value: ({ student }) => student.account?.id,
    },
    {
      heading: gettext("Exported"),
      value: ({ student }) => student.at,
      text: ({ student }) => dateOf(student.at),
    },
    exercises.length > 0 && {
      heading: gettext("Exercises claimed"),
      value: (row) => countClaimed(row.exercises),
    },
    exercises.length > 0 && {
      heading: gettext("Exercises verified"),
      value: (row) => count(row.exercises, "verified"),
    },
    questions.length > 0 && {
      heading: gettext("Questions verified"),
      value: (row) => count(row.questions, "verified"),
    },
  ];
  return columns.filter((column) => column !== false);
}

function setText(cell: HTMLElement, text: string): void {
  if (cell.textContent !== text) cell.textContent = text;
}

function setMark(cell: HTMLElement, mark: Mark): void {
  const { status } = mark;
  if (cell.dataset.status === status) return;
  cell.dataset.status = status;
  if (!status) return;
  const sawSolution = "attempts" in mark && mark.attempts?.sawSolution;
  const notes = [labelOf(status), ...(sawSolution ? [gettext("opened the solution")] : [])];
  cell.toggleAttribute("data-solution", Boolean(sawSolution));
  cell.textContent = STATUSES[status].symbol;
  cell.title = cell.ariaLabel = notes.join(" · ");
}
