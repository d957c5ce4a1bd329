// The address holds all that a reader has chosen, and the page is drawn from it. So links, Back and reload agree.

const CONTROLS = ["search", "module", "type", "kind", "code", "only", "order"];
const FILTERS = [...CONTROLS, "folder"];
const NO_FILTERS = Object.fromEntries(FILTERS.map((key) => [key, ""]));
let lastGesture = null;

// A bare `#ID` names a group or a pair.
function readAddress() {
  const text = location.hash.slice(1);
  const given = new URLSearchParams(text.includes("=") ? text : { group: text });
  return Object.fromEntries(["group", "pair", "member", ...FILTERS].map((key) => [key, given.get(key) ?? ""]));
}

// A run of one gesture, such as typing or holding an arrow key, makes one entry in the history.
function writeAddress(choices, gesture) {
  const address = `#${new URLSearchParams(Object.entries(choices).filter(([, value]) => value))}`;
  if (address === (location.hash || "#")) return;
  history[gesture && gesture === lastGesture ? "replaceState" : "pushState"](null, "", address);
  lastGesture = gesture;
}

function onAddressChange(draw) {
  addEventListener("hashchange", () => {
    lastGesture = null;
    draw();
  });
}

