/** What the class view is told of the course, by likelab/pages/class_view.py. */

import { find } from "../dom";
import { gettext } from "../language";
import type { Asset } from "../python/protocol";
import { catalogue, type Listed } from "../questions/catalogue";
import type { Assignment } from "../saved/assignments";

export interface Exercise {
  id: string;
  title: string;
  url: string;
  /** Each known mistake's message, by its id. */
  mistakes: Record<string, string>;
}

export interface Question extends Listed {
  title: string;
}

/** The whole course, or one assignment. */
export interface Scope {
  /** The assignment's id, or "" for the whole course. */
  id: string;
  title: string;
  exercises: Exercise[];
  questions: Question[];
}

interface Course {
  exercises: Exercise[];
  assignments: Assignment[];
  /** A JSON file with each exercise's rubric, by its id. */
  rubrics: Asset;
}

export const course: Course = JSON.parse(find("#course").textContent ?? "");

const questions = catalogue().map((question) => {
  const { lesson, number } = question;
  return { ...question, title: gettext("{lesson}, question {number}", { lesson, number }) };
});

export const wholeCourse: Scope = {
  id: "",
  title: gettext("Whole course"),
  exercises: course.exercises,
  questions,
};

export const scopes: Scope[] = [
  wholeCourse,
  ...course.assignments.map((assignment) => ({
    ...assignment,
    exercises: withIds(course.exercises, assignment.exercises),
    questions: withIds(questions, assignment.questions),
  })),
];

function withIds<Item extends { id: string }>(items: Item[], ids: string[]): Item[] {
  return ids.flatMap((id) => items.find((item) => item.id === id) ?? []);
}
