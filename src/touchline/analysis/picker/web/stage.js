// The picture and its boxes: zoom, and the gestures that draw, move and resize. Points are in the frame's pixels.

const SLIP = 5; // px of screen that a click may move
const SPECK = 3; // px of the frame; no box is smaller
const GRIP = 6; // px of screen around a handle
const MOST_ZOOM = 32;
const HANDLES = { nw: [0, 0], n: [0.5, 0], ne: [1, 0], e: [1, 0.5], se: [1, 1], s: [0.5, 1], sw: [0, 1], w: [0, 0.5] };
const COLOURS = ["#ffe600", "#ff5aff", "#00e6ff", "#ff9600", "#ffffff", "#78aaff", "#ff6e6e", "#ffbedc"]; // the overlay's

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

function shape(tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return element;
}

class Stage {
  // `owner` has shown() -> [{id, box, label}], selected, select(id), place(id, box) and stamp(point).
  constructor(svg, [width, height], owner) {
    Object.assign(this, { svg, width, height, owner, drag: null });
    this.picture = svg.appendChild(shape("image", { width, height, preserveAspectRatio: "none" }));
    this.layer = svg.appendChild(shape("g", {}));
    svg.style.aspectRatio = `${width} / ${height}`;
    this.look(1, [0, 0]);
    svg.onpointerdown = (event) => this.press(event);
    svg.onpointermove = (event) => this.move(event);
    svg.onpointerup = (event) => this.release(event);
    svg.onpointercancel = () => this.cancel();
    svg.ondblclick = (event) => this.grasp(event).id === null && owner.stamp(this.point(event));
    svg.oncontextmenu = (event) => (event.stopPropagation(), event.preventDefault());
    svg.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    new ResizeObserver(() => this.look(this.zoom, this.centre)).observe(svg);
  }

  // Pixels of the frame in one of the screen.
  get unit() {
    const { width, height } = this.svg.getBoundingClientRect();
    return width && height ? Math.max(this.width / width, this.height / height) / this.zoom : 1;
  }

  point(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    return [x, y];
  }

  look(zoom, centre) {
    this.zoom = zoom;
    const { width, height } = this.svg.getBoundingClientRect();
    const within = (value, seen, size) => (seen < size ? clamp(value, seen / 2, size - seen / 2) : size / 2);
    const x = within(centre[0], width * this.unit, this.width);
    const y = within(centre[1], height * this.unit, this.height);
    const [w, h] = [this.width / zoom, this.height / zoom];
    this.centre = [x, y];
    this.svg.setAttribute("viewBox", [x - w / 2, y - h / 2, w, h].join(" "));
    this.draw();
  }

  zoomBy(factor, fixed = this.centre) {
    const zoom = clamp(this.zoom * factor, 1, MOST_ZOOM);
    this.look(zoom, fixed.map((value, axis) => value + ((this.centre[axis] - value) * this.zoom) / zoom));
  }

  wheel(event) {
    if (this.zoom === 1 && event.deltaY >= 0) return; // lets a notebook scroll
    event.preventDefault();
    this.zoomBy(2 ** clamp(-event.deltaY / (event.deltaMode ? 8 : 240), -1, 1), this.point(event));
  }

  // What a press here takes hold of: a handle of the selected box, else the smallest box, else nothing.
  grasp(event) {
    const [x, y] = this.point(event);
    const boxes = event.shiftKey ? [] : this.owner.shown();
    const selected = boxes.find(({ id }) => id === this.owner.selected);
    if (selected) {
      const [left, top, w, h] = selected.box;
      const distance = ([u, v]) => Math.hypot(left + u * w - x, top + v * h - y);
      const [handle] = Object.keys(HANDLES).sort((a, b) => distance(HANDLES[a]) - distance(HANDLES[b]));
      const reach = Math.min(GRIP * this.unit, distance([0.5, 0.5])); // the middle of a small box still moves it
      if (distance(HANDLES[handle]) <= reach) return { ...selected, handle };
    }
    const under = boxes.filter(({ box: [left, top, w, h] }) => x >= left && x <= left + w && y >= top && y <= top + h);
    return under.sort((a, b) => a.box[2] * a.box[3] - b.box[2] * b.box[3])[0] ?? { id: null };
  }

  press(event) {
    if (this.drag || !this.picture.hasAttribute("href")) return;
    event.preventDefault();
    this.svg.focus({ preventScroll: true });
    this.svg.setPointerCapture(event.pointerId);
    const pans = event.button !== 0 || event.altKey;
    this.drag = { ...(pans ? { pans } : this.grasp(event)), from: this.point(event), pointer: event.pointerId };
    if (!pans) this.owner.select(this.drag.id);
  }

  move(event) {
    const { drag } = this;
    if (!drag) {
      const { id, handle } = this.grasp(event);
      this.svg.style.cursor = handle ? `${handle}-resize` : id === null ? "crosshair" : "move";
    }
    if (drag?.pointer !== event.pointerId) return;
    const [dx, dy] = this.point(event).map((value, axis) => value - drag.from[axis]);
    if (drag.pans) return this.look(this.zoom, [this.centre[0] - dx, this.centre[1] - dy]);
    if (drag.to || Math.hypot(dx, dy) > SLIP * this.unit) drag.to = this.dragged(drag, dx, dy);
    this.draw();
  }

  dragged({ id, box, handle, from }, dx, dy) {
    if (id === null) return this.between(...from, from[0] + dx, from[1] + dy);
    if (!handle) return this.shifted(box, dx, dy);
    const [[x, y, w, h], [u, v]] = [box, HANDLES[handle]];
    return this.between(x + dx * (u === 0), y + dy * (v === 0), x + w + dx * (u === 1), y + h + dy * (v === 1));
  }

  // The part of a box that is in the picture, in whole pixels.
  between(x1, y1, x2, y2) {
    const ends = (a, b, size) => [a, b].map((end) => Math.round(clamp(end, 0, size))).sort((p, q) => p - q);
    const [[left, right], [top, bottom]] = [ends(x1, x2, this.width), ends(y1, y2, this.height)];
    return [left, top, right - left, bottom - top];
  }

  shifted([x, y, w, h], dx, dy) {
    return [clamp(Math.round(x + dx), 0, this.width - w), clamp(Math.round(y + dy), 0, this.height - h), w, h];
  }

  release(event) {
    if (this.drag?.pointer !== event.pointerId) return;
    this.move(event);
    const { id, to } = this.drag;
    this.cancel();
    const least = id === null ? Math.max(SPECK, (SLIP - 1) * this.unit) : SPECK;
    if (to && Math.min(to[2], to[3]) >= least) this.owner.place(id, to);
  }

  cancel() {
    this.drag = null;
    this.draw();
  }

  draw() {
    const { drag, unit } = this;
    const boxes = this.owner.shown().map((each) => (drag?.to && each.id === drag.id ? { ...each, box: drag.to } : each));
    if (drag?.to && drag.id === null) boxes.push({ id: null, box: drag.to, label: "" });
    this.layer.replaceChildren();
    for (const { id, box: [x, y, width, height], label } of boxes) {
      const colour = id === null ? "#fff" : COLOURS.at((id - 1) % COLOURS.length);
      const font = { "font-size": 13 * unit, "stroke-width": 3 * unit, fill: colour };
      this.layer.append(
        shape("rect", { class: "edge", x, y, width, height }),
        shape("rect", { class: "box", x, y, width, height, stroke: colour }),
        shape("text", { x, y: Math.max(y - 6 * unit, 13 * unit), ...font }, label),
      );
      if (id === null || id !== this.owner.selected) continue;
      for (const [u, v] of Object.values(HANDLES)) {
        this.layer.append(shape("circle", { cx: x + u * width, cy: y + v * height, r: 3 * unit }));
      }
    }
  }
}
