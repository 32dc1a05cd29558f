/** The dialog in which a teacher reads answers, and steps from one student or item to the next. */

import { find, findAll } from "../dom";
import { type Actions, classAnswers, link, studentsAnswers } from "./answers";
import type { Exercise, Question } from "./course";
import type { Row } from "./marks";

type Render<Subject> = (subject: Subject, actions: Actions) => [title: Node | string, body: Node[]];

const dialog = find<HTMLDialogElement>("#answers");
const body = find(".body", dialog);

/** With `item`, it opens at each student's answer to that. */
export function openStudent(rows: Row[], row: Row, actions: Actions, item?: { id: string }): void {
  const render: Render<Row> = (shown, own) => [shown.student.name, studentsAnswers(shown, own)];
  open(rows, row, actions, render, item?.id);
}

export function openItem<Item extends Exercise | Question>(
  items: Item[],
  item: Item,
  rows: Row[],
  actions: Actions,
): void {
  open(items, item, actions, (shown, own) => [link(shown), classAnswers(shown, rows, own)]);
}

function open<Subject>(
  subjects: Subject[],
  subject: Subject,
  actions: Actions,
  render: Render<Subject>,
  startAt?: string,
): void {
  const draw = () => {
    const refresh = () => {
      actions.refresh();
      draw();
      body.focus({ preventScroll: true });
    };
    const [title, contents] = render(subject, { ...actions, refresh });
    find("h2", dialog).replaceChildren(title);
    body.replaceChildren(...contents);
  };
  for (const step of findAll<HTMLButtonElement>("[data-step]", dialog)) {
    const neighbour = subjects[subjects.indexOf(subject) + Number(step.dataset.step)];
    step.disabled = !neighbour;
    step.onclick = () => open(subjects, neighbour as Subject, actions, render, startAt);
  }
  draw();
  if (!dialog.open) dialog.showModal();
  body.scrollTop = 0;
  findAll("[data-item]", body)
    .find(({ dataset }) => dataset.item === startAt)
    ?.scrollIntoView();
}
