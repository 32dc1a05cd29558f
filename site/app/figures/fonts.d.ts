/** A font that is imported `with { type: "bytes" }`. */
declare module "*.woff" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
