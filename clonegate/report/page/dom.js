"use strict";
// Every string reaches the page through `append` or an attribute, so none is ever parsed as markup.

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en-US");
const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const clonedShare = (totals) => totals.cloned / (totals.methods || 1);
const percent = (share) => `${(share * 100).toFixed(1)}%`;
const folderOf = (path) => path.slice(0, Math.max(path.lastIndexOf("/"), 0)) || ".";

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) node.append(child);
  return node;
}

const element = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const shape = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const refill = (node, children) => node.replaceChildren(filled(document.createDocumentFragment(), {}, [children]));
const bar = (share) => element("div", { class: "bar" }, element("div", { style: `width:${Math.min(share, 1) * 100}%` }));

const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const badge = (text, style = "") => element("span", { class: `badge ${style}` }, text);

// Cut at its start, since paths differ at their ends.
const pathLabel = (text, style = "faint") =>
  element("span", { class: `clip tail ${style}`, title: text }, element("bdi", { dir: "ltr" }, text));

// Never cut: a name that is too long wraps before a dot, or else between its words.
function nameLabel(name) {
  const words = (piece) => piece.split(/(?<=\p{Ll})(?=\p{Lu})/u).map((word, at) => (at ? [element("wbr"), word] : word));
  return element("b", { class: "name" }, name.split(/(?=\.)/).map((piece) => element("span", {}, words(piece))));
}

// Reports set code in backticks.
const prose = (text) => text.split("`").map((piece, at) => (at % 2 ? element("code", {}, piece) : piece));

const announce = (text) => (byId("status").textContent = text);

// `textOf` gives nothing while there is nothing to copy yet.
function copyButton(label, description, textOf) {
  const click = async ({ currentTarget: button }) => {
    const text = textOf();
    if (!text) return;
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      return void prompt("The browser does not let this page copy. Copy it from here:", text);
    }
    button.textContent = announce("Copied");
    setTimeout(() => (button.textContent = label), 1500);
  };
  return element("button", { type: "button", class: "action", "aria-label": description, click }, label);
}

