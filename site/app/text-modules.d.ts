/** A style sheet that comes as text with the code that needs it, and so is no part of a page's weight. */
declare module "*.late.css" {
  const text: string;
  export default text;
}

/** The text of a Python program. */
declare module "*.py" {
  const text: string;
  export default text;
}
