/** The script of embed-cell.html. The home page stands in for a lesson that is gone. */

import { addressIn, fragmentOf } from "./address";

const listed: Record<string, string> = JSON.parse(
  document.getElementById("pages")?.textContent ?? "",
);
const pages = new Map(Object.entries(listed));
const address = addressIn(location.hash);
const lesson = address.embed.slice(0, address.embed.lastIndexOf("/"));
const page = pages.get(address.embed) ?? pages.get(lesson) ?? "index.html";
location.replace(`./${page}${fragmentOf(address)}`);
