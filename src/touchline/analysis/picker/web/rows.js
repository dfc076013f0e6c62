// The boxes of every frame, their history, and whether the file has them.
// A row is {id, frame, box, cells}. Rows and lists of them are replaced, never changed.

const PATIENCE = 4000; // ms before a save without an answer is reported

class Rows {
  constructor(opened, ask, changed) {
    Object.assign(this, { ask, changed, past: [], future: [], notes: [], failure: "", waiting: false });
    this.take(opened);
  }

  take({ rows, name, command }) {
    Object.assign(this, { all: rows, base: rows, name, command });
  }

  get saved() {
    return this.all === this.base && !this.failure && !this.waiting;
  }

  get freeId() {
    return Math.max(0, ...this.all.map((row) => row.id)) + 1;
  }

  on(frame) {
    return this.all.filter((row) => row.frame === frame);
  }

  // As in a run, an empty cell has the text of the id's row before it, or else of its first.
  cell(row, heading) {
    const filled = this.all.filter((each) => each.id === row.id && each.cells[heading]);
    filled.sort((a, b) => a.frame - b.frame);
    return (filled.findLast((each) => each.frame <= row.frame) ?? filled[0])?.cells[heading] ?? "";
  }

  // Edits of one `kind` in a row, such as the letters of a name, are undone together.
  edit(rows, kind = null) {
    if (!kind || kind !== this.kind) this.past.push(this.all);
    Object.assign(this, { all: rows, future: [], kind });
    this.save();
  }

  // Returns the frames that change.
  travel(from, to) {
    if (!from.length) return [];
    const [before, after] = [this.all, from.pop()];
    to.push(before);
    Object.assign(this, { all: after, kind: null });
    this.save();
    const text = ({ frame, id, box, cells }) => JSON.stringify([frame, id, box, Object.values(cells).filter(Boolean)]);
    const lacking = (rows, others) => {
      const known = new Set(others.map(text));
      return rows.filter((row) => !known.has(text(row)));
    };
    return [...lacking(before, after), ...lacking(after, before)].map((row) => row.frame);
  }

  // This also brings in what others have written to the file.
  async save() {
    if (this.waiting) return this.changed();
    Object.assign(this, { waiting: true, failure: "" });
    this.changed();
    const sent = this.all;
    const timer = setTimeout(() => {
      this.failure = "the picker's program is busy or has stopped";
      this.changed();
    }, PATIENCE);
    const reply = await this.ask("save", { base: this.base, rows: sent });
    clearTimeout(timer);
    Object.assign(this, { waiting: false, failure: reply.error ?? "" });
    if (reply.error) return this.changed();
    this.notes = [...new Set([...this.notes, ...reply.notes])];
    this.base = sent;
    if (this.all !== sent) return this.save();
    if (reply.edited) {
      this.past.push(sent);
      Object.assign(this, { future: [], kind: null });
    }
    this.take(reply);
    this.changed();
  }

  get headings() {
    return [...new Set([this.name, ...this.all.flatMap((row) => Object.keys(row.cells))])];
  }

  // For when Python cannot write the file.
  asText() {
    const cell = (text = "") => `"${text.replace(/^(?=[-+=@])/, "'").replaceAll('"', '""')}"`;
    const { headings } = this;
    const line = (row) => [row.frame + 1, row.id, ...row.box, ...headings.map((each) => cell(row.cells[each]))];
    return [["frame,id,x,y,w,h", ...headings.map((each) => cell(each))], ...this.all.map(line)].join("\n") + "\n";
  }
}
