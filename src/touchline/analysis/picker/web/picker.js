// The controls around the stage. `ask(action, given)` resolves to Python's reply, which may be {error}.

const PLAYER_SHAPE = [0.035, 0.085]; // width and height in a wide shot, as shares of the picture's height
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const MARKUP = `
<div class="bar">
  <label>Time <input name="time" size="9"></label>
  <label>Frame <input name="frame" size="6" inputmode="numeric"></label>
  <span>
    <button name="back" title="A frame back; a second with Shift" aria-label="Previous frame">&lsaquo;</button>
    <button name="forward" title="A frame on; a second with Shift" aria-label="Next frame">&rsaquo;</button>
  </span>
  <select name="frames" aria-label="Frames with boxes"></select>
  <span>
    <button name="out" aria-label="Zoom out">&minus;</button>
    <button name="in" aria-label="Zoom in">+</button>
    <button name="fit">Fit</button>
  </span>
  <button name="detect" title="Add a box for each person in this frame who has none">Find players</button>
  <span><button name="undo">Undo</button> <button name="redo">Redo</button></span>
  <button name="save">Save</button>
</div>
<div class="bar message">
  <span role="status">Opening…</span>
  <button name="download" hidden>Download the boxes</button>
</div>
<svg tabindex="0" aria-label="The frame and its boxes"></svg>
<fieldset class="bar" disabled>
  <label title="To correct a track, give a box on a later frame its id">Id <input name="id" size="5" inputmode="numeric"></label>
  <span class="cells"></span>
  <button name="remove">Remove</button>
</fieldset>
<p>Drag around a player; with Shift to begin inside another box. Drag a box or its handles to adjust it.
  Double-click for another of the same size. The wheel zooms and the right button pans.</p>
<div class="bar"><code></code><button name="copy">Copy</button></div>`;

class Picker {
  constructor(parent, ask) {
    this.root = parent.appendChild(document.createElement("div"));
    this.root.className = "touchline-picker";
    this.root.dataset.lmSuppressShortcuts = "true"; // or JupyterLab would take the keys
    this.root.innerHTML = MARKUP;
    this.controls = Object.fromEntries([...this.root.querySelectorAll("[name]")].map((each) => [each.name, each]));
    Object.assign(this, { ask, frame: null, selected: null, remark: "", asked: 0 });
    this.listening = new AbortController();
    this.open();
  }

  async open() {
    const opened = await this.ask("open", {});
    if (opened.error) return this.say(`Cannot open the picker: ${opened.error}`, "failed");
    this.facts = opened;
    this.rows = new Rows(opened, this.ask, () => this.refresh());
    this.stage = new Stage(this.root.querySelector("svg"), opened.size, this);
    this.listen();
    await this.show({ frame: opened.first });
  }

  listen() {
    const { rows, stage, controls } = this;
    const step = (sign) => (event) => {
      const frames = sign * (event.shiftKey ? Math.round(this.facts.fps) : 1);
      this.show({ frame: clamp((this.wanted ?? this.frame) + frames, 0, this.facts.count - 1) });
    };
    const reveal = (frames) => frames.length && !frames.includes(this.frame) && this.show({ frame: frames[0] });
    const clicks = {
      back: step(-1),
      forward: step(1),
      out: () => stage.zoomBy(1 / 2),
      in: () => stage.zoomBy(2),
      fit: () => stage.zoomBy(0),
      undo: () => reveal(rows.travel(rows.past, rows.future)),
      redo: () => reveal(rows.travel(rows.future, rows.past)),
      detect: () => this.detect(),
      save: () => rows.save(),
      download: () => this.download(),
      remove: () => this.row && rows.edit(rows.all.filter((row) => row !== this.row)),
      copy: () => (getSelection().selectAllChildren(this.root.querySelector("code")), document.execCommand("copy")),
    };
    for (const [name, click] of Object.entries(clicks)) controls[name].onclick = click;
    controls.time.onchange = () => this.show({ time: controls.time.value });
    controls.frame.onchange = () => this.show({ frame: (Math.trunc(controls.frame.value) || 0) - 1 });
    controls.frames.onchange = () => this.show({ frame: Number(controls.frames.value) });
    controls.id.onchange = () => this.rename(controls.id.value.trim());

    const keys = { Delete: clicks.remove, Backspace: clicks.remove, "+": clicks.in, "=": clicks.in, "-": clicks.out };
    Object.assign(keys, { 0: clicks.fit, ",": clicks.back, "<": clicks.back, ".": clicks.forward, ">": clicks.forward });
    keys.Escape = () => (stage.cancel(), this.select(null));
    for (const [key, shift] of Object.entries(ARROWS)) {
      keys[key] = () => this.row && this.change({ box: stage.shifted(this.row.box, ...shift) }, "nudge");
    }
    this.root.onkeydown = (event) => {
      const commands = { s: clicks.save, y: clicks.redo, z: event.shiftKey ? clicks.redo : clicks.undo };
      const action = event.ctrlKey || event.metaKey ? commands[event.key.toLowerCase()] : keys[event.key];
      if (!action || (event.target.matches("input, select") && action !== clicks.save)) return;
      event.preventDefault();
      action(event);
    };
    this.root.onpointerdown = () => (this.remark = "");
    const { signal } = this.listening;
    addEventListener("beforeunload", (event) => rows.saved || event.preventDefault(), { signal });
    addEventListener("focus", () => rows.save(), { signal });
  }

  async show(when) {
    const number = ++this.asked;
    this.wanted = when.frame;
    const reply = await this.ask("show", when);
    if (reply.picture) await Object.assign(new Image(), { src: reply.picture }).decode();
    if (number !== this.asked) return;
    Object.assign(this, { wanted: null, remark: reply.error ? `Cannot go there: ${reply.error}.` : "" });
    if (!reply.error) {
      if (reply.frame !== this.frame) [this.stage.drag, this.selected, this.rows.notes] = [null, null, []];
      Object.assign(this, { frame: reply.frame, time: reply.time });
      this.stage.picture.setAttribute("href", reply.picture);
    }
    this.controls.time.value = this.time ?? "";
    this.controls.frame.value = this.frame + 1;
    this.refresh();
  }

  get row() {
    return this.rows.on(this.frame).find((row) => row.id === this.selected);
  }

  shown() {
    const label = (row) => `${row.id} ${this.rows.cell(row, this.rows.name)}`.trim();
    return this.rows.on(this.frame).map((row) => ({ id: row.id, box: row.box, label: label(row) }));
  }

  select(id) {
    this.selected = id;
    this.refresh();
  }

  change(changes, kind) {
    const { row } = this;
    if (!row) return;
    this.selected = changes.id ?? row.id;
    const rows = this.rows.all.map((each) => (each === row ? { ...row, ...changes } : each));
    this.rows.edit(rows, kind && `${kind} ${row.frame} ${row.id}`);
  }

  place(id, box) {
    if (id !== null) return this.change({ box });
    this.selected = this.rows.freeId;
    this.rows.edit([...this.rows.all, { id: this.selected, frame: this.frame, box, cells: {} }]);
  }

  stamp([x, y]) {
    const [w, h] = this.rows.on(this.frame).at(-1)?.box.slice(2) ?? PLAYER_SHAPE.map((share) => share * this.stage.height);
    const box = this.stage.between(x - w / 2, y - h / 2, x + w / 2, y + h / 2);
    if (this.frame !== null && Math.min(box[2], box[3]) >= SPECK) this.place(null, box);
  }

  async detect() {
    const { frame, rows, controls } = this;
    controls.detect.disabled = true;
    const { boxes, error } = await this.ask("detect", { frame, drawn: rows.on(frame).map((row) => row.box) });
    controls.detect.disabled = false;
    this.remark = error ? `Cannot find players: ${error}.` : `Found ${boxes.length || "nobody"} without a box.`;
    if (!boxes?.length) return this.refresh();
    const first = rows.freeId;
    rows.edit([...rows.all, ...boxes.map((box, place) => ({ id: first + place, frame, box, cells: {} }))]);
    this.stage.svg.focus({ preventScroll: true });
  }

  rename(text) {
    const id = Number(text);
    this.remark = "";
    if (!/^\d{1,9}$/.test(text)) this.remark = "An id is a whole number.";
    else if (this.rows.on(this.frame).some((row) => row.id === id && row !== this.row)) {
      this.remark = `Another box in this frame has id ${id}.`;
    } else return this.change({ id });
    this.controls.id.value = this.selected;
    this.refresh();
  }

  download() {
    const href = URL.createObjectURL(new Blob([this.rows.asText()], { type: "text/csv" }));
    Object.assign(document.createElement("a"), { href, download: this.facts.file }).click();
  }

  say(text, state) {
    const line = this.root.querySelector(".message");
    line.style.minHeight = state === "saving" ? `${line.getBoundingClientRect().height}px` : ""; // or the picture would hop
    this.root.querySelector("[role=status]").textContent = text;
    this.root.dataset.state = state;
  }

  refresh() {
    const { rows, controls, row } = this;
    const frames = [...new Set(rows.all.map((each) => each.frame))].sort((a, b) => a - b);
    const count = (number) => `${number} box${number === 1 ? "" : "es"}`;
    let [status, state] = ["Saving…", "saving"];
    if (rows.failure) [status, state] = [`Not saved: ${rows.failure}. Your boxes are still here; Save tries again.`, "failed"];
    else if (rows.saved) {
      const held = `Saved: ${count(rows.all.length)} in ${this.facts.file}, ${rows.on(this.frame).length} of them in this frame.`;
      [status, state] = [rows.all.length ? held : `No boxes yet. Each goes to ${this.facts.file} as you draw it.`, "saved"];
    }
    const follows = rows.on(this.frame).find(({ id }) => rows.on(this.frame - 1).some((each) => each.id === id));
    const unused = follows && `Id ${follows.id} has a box in the frame before, so a run will not use this one.`;
    this.say([this.remark, status, unused, ...rows.notes].filter(Boolean).join(" "), state);

    controls.download.hidden = !rows.failure;
    controls.undo.disabled = !rows.past.length;
    controls.redo.disabled = !rows.future.length;
    controls.copy.disabled = !rows.command;
    const options = frames.map((frame) => new Option(`Frame ${frame + 1}: ${count(rows.on(frame).length)}`, frame));
    const heading = Object.assign(new Option("Frames with boxes", ""), { disabled: true });
    controls.frames.replaceChildren(heading, ...options);
    controls.frames.value = frames.includes(this.frame) ? this.frame : "";
    this.root.querySelector("code").textContent = rows.command;
    this.root.querySelector("fieldset").disabled = !row;
    this.fill(controls.id, row?.id ?? "");
    this.refreshCells(row);
    this.stage.draw();
  }

  refreshCells(row) {
    const [holder, { headings }] = [this.root.querySelector(".cells"), this.rows];
    if (String(headings) !== holder.dataset.headings) {
      holder.dataset.headings = headings;
      holder.replaceChildren(...headings.map((heading) => {
        const [label, input] = [document.createElement("label"), document.createElement("input")];
        input.oninput = () => this.change({ cells: { ...this.row.cells, [heading]: input.value.trim() } }, heading);
        label.append(`${heading} `, input);
        return label;
      }));
    }
    holder.querySelectorAll("input").forEach((input, place) => {
      this.fill(input, row?.cells[headings[place]] ?? "");
      input.placeholder = row ? this.rows.cell(row, headings[place]) : "";
    });
  }

  fill(input, value) {
    if (input !== document.activeElement) input.value = value; // never under the user's typing
  }
}
