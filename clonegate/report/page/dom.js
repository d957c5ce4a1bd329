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
  for (const child of children.flat()) node.append(child);
  return node;
}

const element = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const shape = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const refill = (node, children) => node.replaceChildren(filled(document.createDocumentFragment(), {}, [children]));
const bar = (share) => element("div", { class: "bar" }, element("div", { style: `width:${Math.min(share, 1) * 100}%` }));

// Cut at its start, since paths and qualified names differ at their ends.
const tail = (text, style = "") => element("span", { class: `clip tail ${style}`, title: text }, element("bdi", { dir: "ltr" }, text));
const pathLabel = (text) => tail(text, "faint");

