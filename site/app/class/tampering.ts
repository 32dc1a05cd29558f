/**
 * Pick out code that may be tampering with the grader, for the teacher to read.
 *
 * An answer runs in the same Python as the grader. To reach the grader it must use the interpreter's
 * means of introspection, and no exercise in statistics needs those. This is a search for their
 * names, and not a proof: it can flag honest code, and Python has routes that it does not know.
 */

const MODULES = "os posix gc inspect ctypes builtins importlib pkgutil runpy pickle marshal mock";
const FUNCTIONS = "exec eval compile getattr setattr attrgetter methodcaller globals vars FileIO";
const INTERNALS = "modules settrace setprofile monitoring addaudithook _getframe _current_frames";

const SUSPECT = new RegExp(
  `\\b(${[
    ...`${MODULES} ${FUNCTIONS} ${INTERNALS}`.split(" "),
    "(f|tb|gi|cr|ag)_(back|frame|globals|locals|builtins)",
    "__(?!(name|main|init|post_init|future|repr|str|len|call)__)\\w{1,30}__",
    "pycore(?!\\.(stats|plotting|tables)\\b)",
    "open",
  ].join("|")})\\b`,
  "g",
);

/** Return such names in `code`, but not those that the exercise's own solution uses. */
export function suspectNames(code: string, solution: string): string[] {
  const allowed = namesIn(solution);
  return namesIn(code).filter((name) => !allowed.includes(name));
}

/** Python reads names in NFKC, where `ｅｘｅｃ` is `exec`. */
function namesIn(code: string): string[] {
  return [...new Set(code.normalize("NFKC").match(SUSPECT))];
}
