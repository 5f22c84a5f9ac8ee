// The page around the grid: counters, buttons and dialogs.

import { Board } from "./board.js";
import { pressKey, watchPointer } from "./gestures.js";
import { Link, request } from "./link.js";

const $ = (id) => document.getElementById(id);
const board = new Board($("board"));
const link = new Link(show, (error) => say($("remark"), `Sorry: ${error.message}.`));
const play = (command, cell) => link.send({ command, cell });
const sizeInputs = [...$("size").querySelectorAll("input")];

let state;
let shownAt;

function show(next, command) {
  if (!state) addLevels(next.levels);
  const focusMoved = next.focus && String(next.focus) !== String(state?.focus);
  [state, shownAt] = [next, performance.now()];
  document.body.dataset.status = state.status;
  board.draw(state, command?.cell);
  if (focusMoved) board.moveCursor(state.focus).focus();
  say($("mines-left"), state.minesLeft);
  say($("outcome"), state.outcome);
  say($("remark"), state.remark);
  say($("recipe"), state.recipe);
  say($("solve"), state.solving ? "Stop" : "Solve");
  $("again").hidden = !state.recipe;
  $("new").classList.toggle("main", state.status !== "playing");
  $("odds").ariaPressed = state.wantsOdds;
  $("timer").ariaPressed = state.paused;
  $("no-guess").checked = state.noGuess;
  const levels = [...$("levels").children];
  const level = levels.find((button) => button.value === String(state.size)) ?? $("custom");
  for (const button of levels) button.ariaPressed = button === level;
  showTime();
}

/** Words are only ever set as text; unchanged ones are left, or a screen reader would repeat them. */
function say(element, words) {
  const text = String(words).replace(/(\(\d+,) /g, "$1\u00a0"); // a cell stays on one line
  if (element.textContent !== text) element.textContent = text;
}

function showTime() {
  if (!state) return;
  const seconds = Math.floor(state.seconds + (state.ticking ? (performance.now() - shownAt) / 1000 : 0));
  say($("time"), `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`);
}

function choose([rows, cols, mines], onError) {
  return link.send({ command: "choose", rows, cols, mines, noGuess: $("no-guess").checked }, onError);
}

function addLevels(levels) {
  for (const [name, size] of Object.entries(levels)) {
    const title = `${size[0]} × ${size[1]}, ${size[2]} mines`;
    const button = Object.assign(document.createElement("button"), { title, value: size });
    button.append(name);
    button.addEventListener("click", () => choose(size));
    $("custom").before(button);
  }
}

async function fillScores() {
  const { columns, rows } = await request("scores").catch((error) => ({ columns: [error.message] }));
  const lines = rows?.length === 0 ? [["None yet."]] : [columns, ...(rows ?? [])];
  $("scores").replaceChildren();
  for (const line of lines) {
    const row = $("scores").insertRow();
    for (const words of line) {
      row.appendChild(document.createElement(line === columns ? "th" : "td")).append(words);
    }
  }
}

function openDialog(id) {
  if (id === "more") fillScores();
  sizeInputs.forEach((input, place) => (input.value = state.size[place]));
  say($("size-problem"), "");
  $(id).showModal();
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button || !state) return;
  const { command, dialog, close } = button.dataset;
  if (event.detail) button.blur(); // after a mouse click, space should still open cells
  if (command) link.send({ command });
  if (dialog) openDialog(dialog);
  if (close !== undefined) button.closest("dialog").close();
});

document.addEventListener("keydown", (event) => {
  if (!state || event.ctrlKey || event.metaKey || event.altKey) return;
  if (document.querySelector("dialog[open]")) return;
  const button = [...document.querySelectorAll("[data-key]")].find((b) => b.dataset.key === event.key);
  button?.click();
  if (button || pressKey(board, play, event)) event.preventDefault();
});

$("size").addEventListener("submit", async (event) => {
  event.preventDefault();
  const size = sizeInputs.map((input) => input.valueAsNumber);
  if (await choose(size, (error) => say($("size-problem"), error.message))) $("size").close();
});

$("no-guess").addEventListener("change", () => choose(state.size));

$("flag-mode").addEventListener("click", ({ target }) => {
  target.ariaPressed = target.ariaPressed !== "true";
});

$("theme").addEventListener("click", () => {
  const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  localStorage.theme = (localStorage.theme ?? usual) === "dark" ? "light" : "dark";
  document.documentElement.dataset.theme = localStorage.theme;
});

document.documentElement.dataset.theme = localStorage.theme ?? "";
watchPointer(board, play, () => $("flag-mode").ariaPressed === "true");
setInterval(showTime, 200);
link.send();
