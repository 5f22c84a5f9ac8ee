// The grid: it draws the server's state, and changes only the cells that differ.

const HIDDEN = 9;
// From HIDDEN on, in the order of the server's `Face`: a style, a symbol and spoken words.
const FACES = [
  ["hidden", "", "hidden"],
  ["flag", "⚑", "flagged"],
  ["mine", "☠", "mine"],
  ["flagged-mine", "☠", "flagged mine"],
  ["exploded", "☠", "the mine that was hit"],
  ["wrong-flag", "✗", "wrong flag"],
];
const MARKS = { safe: "safe", guess: "best guess", clue: "clue", mine: "certain mine" };
const RIPPLE_MS_PER_CELL = 22;
const LONGEST_RIPPLE_MS = 500;

export class Board {
  cells = [];
  cursor = [0, 0];

  constructor(element) {
    this.element = element;
  }

  at([row, col]) {
    return this.cells[row]?.[col];
  }

  /** The [row, col] of an event's target, if it is a cell. */
  placeOf({ dataset }) {
    return dataset?.col === undefined ? null : [Number(dataset.row), Number(dataset.col)];
  }

  /** Make a cell the one that the keys act on and that Tab comes back to. */
  moveCursor([row, col]) {
    const within = (value, count) => Math.min(Math.max(value, 0), count - 1);
    this.at(this.cursor)?.setAttribute("tabindex", -1);
    this.cursor = [within(row, this.cells.length), within(col, this.cells[0].length)];
    this.at(this.cursor).tabIndex = 0;
    return this.at(this.cursor);
  }

  /** Sink the cell that a click would open, or the neighbours that a chord would. */
  press(place) {
    for (const cell of this.element.querySelectorAll(".pressed")) cell.classList.remove("pressed");
    if (!place) return;
    const steps = this.at(place).dataset.face === "open" ? [-1, 0, 1] : [0];
    for (const down of steps) {
      for (const right of steps) this.at([place[0] + down, place[1] + right])?.classList.add("pressed");
    }
  }

  /** Changes spread outward from `origin`. */
  draw(state, origin = this.cursor) {
    const [rows, cols] = state.size;
    const isNew = rows !== this.cells.length || cols !== this.cells[0].length;
    if (isNew) this.#build(rows, cols);
    const [marks, allOdds] = [byPlace(state.marks), byPlace(state.odds)];
    const pace = Math.min(RIPPLE_MS_PER_CELL, LONGEST_RIPPLE_MS / Math.hypot(rows, cols));
    this.cells.forEach((cells, row) => cells.forEach((cell, col) => {
      const face = state.faces[row][col];
      if (!isNew && face !== cell.face) {
        cell.classList.add("changed");
        cell.style.setProperty("--delay", `${pace * Math.hypot(row - origin[0], col - origin[1])}ms`);
      }
      const odds = face === HIDDEN ? allOdds.get(`${row},${col}`) : undefined;
      const mark = marks.get(`${row},${col}`);
      if (face !== cell.face || odds?.[0] !== cell.odds || mark !== cell.mark) {
        paint(cell, face, mark, odds);
      }
    }));
    this.element.dataset.paused = state.paused;
    this.#label(state.marks.map(([place]) => place));
  }

  #build(rows, cols) {
    this.element.style.setProperty("--rows", rows);
    this.element.style.setProperty("--cols", cols);
    this.cells = Array.from({ length: rows }, (_, row) => Array.from({ length: cols }, (_, col) => {
      const cell = create({ role: "gridcell", tabindex: -1, "data-row": row, "data-col": col });
      cell.style.setProperty("--wave", `${(700 * (row + col)) / (rows + cols)}ms`);
      return cell;
    }));
    this.element.replaceChildren(...this.cells.map((cells) => create({ role: "row" }, ...cells)));
    this.moveCursor([0, 0]);
  }

  #label(places) {
    for (const label of this.element.querySelectorAll(".label")) label.remove();
    ["of-row", "of-col"].forEach((side, axis) => {
      for (const at of new Set(places.map((place) => place[axis]))) {
        const label = create({ class: `label ${side}`, "aria-hidden": true }, at);
        label.style.setProperty("--at", at);
        this.element.append(label);
      }
    });
  }
}

function byPlace(entries) {
  return new Map(entries.map(([place, value]) => [String(place), value]));
}

function paint(cell, face, mark, [odds, ink, paper] = []) {
  Object.assign(cell, { face, odds, mark });
  const [style, symbol, words] = FACES[face - HIDDEN] ?? ["open", face || "", face || "empty"];
  const data = { face: style, number: face < HIDDEN ? face : undefined, odds, mark };
  for (const [name, value] of Object.entries(data)) {
    if (value === undefined) delete cell.dataset[name];
    else cell.dataset[name] = value;
  }
  cell.style.setProperty("--odds-ink", ink ?? null);
  cell.style.setProperty("--odds-paper", paper ?? null);
  cell.textContent = symbol;
  const details = [words, odds !== undefined && `${odds}% chance of a mine`, MARKS[mark]];
  const place = `Row ${cell.dataset.row}, column ${cell.dataset.col}`;
  cell.setAttribute("aria-label", `${place}: ${details.filter(Boolean).join(", ")}`);
}

function create(attributes, ...children) {
  const element = document.createElement("div");
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
