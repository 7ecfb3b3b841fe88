"use strict";
// Draws each run's map, timeline and charts. They share the run's span of time and its cursor.
// Text from a log only ever enters the page as text nodes.

const LEFT = 106, RIGHT = 8, AXIS = 18, LANE = 24;
const TIME_STEPS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600];
const HULL = [[0.5, 0], [0.2, 0.24], [-0.5, 0.24], [-0.5, -0.24], [0.2, -0.24]];

function add(parent, name, attributes = {}, text = "") {
  const isSvg = name === "svg" || parent instanceof SVGElement;
  const node = isSvg ? document.createElementNS("http://www.w3.org/2000/svg", name) : document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.textContent = text;
  return parent.appendChild(node);
}

function unpack(text) {
  const raw = atob(text), bytes = new Uint8Array(raw.length);
  for (let k = 0; k < raw.length; k++) bytes[k] = raw.charCodeAt(k);
  return new Float32Array(bytes.buffer);
}

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const colour = name => `var(--${name})`;
const short = value => String(+value.toPrecision(Math.abs(value) >= 1000 ? 6 : 3)).replace("-", "−");

function clock(seconds, tenths) {
  const whole = Math.floor(seconds + 1e-6), pad = n => String(n).padStart(2, "0");
  const minutes = Math.floor(whole / 60), hours = Math.floor(minutes / 60);
  const text = `${hours ? `${hours}:${pad(minutes % 60)}` : minutes}:${pad(whole % 60)}`;
  return tenths ? `${text}.${Math.floor((seconds - whole) * 10 + 1e-4)}` : text;
}

function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find(factor => factor * power >= least * 0.999);
}

function multiples(step, from, to) {
  const first = Math.ceil(from / step - 1e-9), count = Math.floor(to / step + 1e-9) - first + 1;
  return Array.from({length: Math.max(count, 0)}, (_, k) => (first + k) * step);
}

function legendEntry(legend, name, tone) {
  const entry = add(legend, "span");
  add(entry, "i", {style: `background:${colour(tone)}`});
  entry.append(name);
  return add(entry, "b");
}

class Run {
  constructor(data) {
    Object.assign(this, data, {span: [0, data.end], views: []});
    for (const name in this.track) this.track[name] = unpack(this.track[name]);
    for (const name of ["routes", "fences", "keepOuts"]) this[name] = this[name].map(unpack);
    for (const line of Object.values(this.panels).flatMap(panel => panel.lines)) {
      line.high = unpack(line.high);
      line.low = line.low ? unpack(line.low) : line.high;
    }
  }

  index(t) { return clamp(Math.round(t / this.step), 0, this.track.x.length - 1); }
  get isZoomed() { return this.span[1] - this.span[0] < this.end; }
  draw() { this.views.forEach(view => view.draw()); }
  point(t) { this.views.forEach(view => view.point(t)); }

  zoom(from, to) {
    const middle = (from + to) / 2, half = Math.max((to - from) / 2, 5 * this.step);
    this.span = [Math.max(middle - half, 0), Math.min(middle + half, this.end)];
    this.views.forEach(view => view.refit?.());
    this.draw();
  }
}

// Anything with time along it: the axis, the cursor, and zooming by a drag.
class TimePlot {
  constructor(run, parent) {
    this.run = run;
    this.box = add(parent, "div", {class: "plot"});
    this.svg = add(this.box, "svg", {width: "100%", height: "100%"});
    this.cursor = add(this.box, "div", {class: "cursor"});
    const brush = add(this.box, "div", {class: "brush"});
    const timeOf = event => this.time(event.clientX - this.box.getBoundingClientRect().left);
    let anchor = null;
    this.box.onpointerdown = event => { anchor = timeOf(event); this.box.setPointerCapture(event.pointerId); };
    this.box.onpointermove = event => {
      run.point(timeOf(event));
      if (anchor === null) return;
      const [left, right] = [this.x(anchor), this.x(timeOf(event))].sort((a, b) => a - b);
      brush.style.cssText = `display:block;left:${left}px;width:${right - left}px`;
    };
    this.box.onpointerup = this.box.onpointercancel = event => {
      const ends = [anchor ?? timeOf(event), timeOf(event)].sort((a, b) => a - b);
      anchor = null;
      brush.style.display = "none";
      if (event.type === "pointerup" && this.x(ends[1]) - this.x(ends[0]) > 5) run.zoom(...ends);
    };
    this.box.onpointerleave = () => run.point(null);
    this.box.ondblclick = () => run.zoom(0, run.end);
  }

  x(t) { const [from, to] = this.run.span; return LEFT + (t - from) / (to - from) * this.width; }
  time(x) { const [from, to] = this.run.span; return from + clamp((x - LEFT) / this.width, 0, 1) * (to - from); }

  clear() {
    this.width = Math.max(this.box.clientWidth - LEFT - RIGHT, 50);
    this.floor = this.box.clientHeight - AXIS;
    this.svg.replaceChildren();
    const [from, to] = this.run.span, least = (to - from) * 75 / this.width;
    const step = TIME_STEPS.find(one => one >= least) ?? 3600 * roundStep(least / 3600);
    for (const t of multiples(step, from, to)) {
      const x = this.x(t), anchor = x > LEFT + this.width - 16 ? "end" : "middle";
      add(this.svg, "line", {class: "grid", x1: x, x2: x, y2: this.floor});
      add(this.svg, "text", {x, y: this.floor + 14, "text-anchor": anchor}, clock(t, step < 1));
    }
  }

  point(t) { this.cursor.style.cssText = t === null ? "" : `display:block;left:${this.x(t)}px`; }
}

class Timeline extends TimePlot {
  constructor(run, card) {
    super(run, card);
    this.box.style.height = `${run.lanes.length * LANE + AXIS}px`;
    this.reading = add(card, "div", {class: "reading"});
  }

  draw() {
    this.clear();
    const [from, to] = this.run.span;
    this.run.lanes.forEach((lane, row) => {
      const y = row * LANE + 2;
      add(this.svg, "text", {x: LEFT - 8, y: y + 14, "text-anchor": "end"}, lane.name);
      for (const [start, end, kind, text] of lane.spells.filter(spell => spell[1] >= from && spell[0] <= to)) {
        const x = this.x(Math.max(start, from)), width = Math.max(this.x(Math.min(end, to)) - x - 1, 2);
        const bar = add(this.svg, "rect", {x, y, width, height: LANE - 4, rx: 3, fill: colour(kind)});
        add(bar, "title", {}, text);
        const label = row === 0 ? kind : row === 1 ? text : "";
        if (label && width > 7 * label.length + 10) add(this.svg, "text", {class: "inside", x: x + 6, y: y + 14}, label);
      }
    });
  }

  point(t) {
    super.point(t);
    const now = this.run.lanes.flatMap(lane => lane.spells.filter(([start, end]) => start <= t && t < end));
    this.reading.textContent = t === null ? "" : [clock(t, true), ...now.map(spell => spell[3])].join("  ·  ");
  }
}

class Chart extends TimePlot {
  constructor(run, figure) {
    const title = figure.dataset.title, panel = run.panels[title], caption = add(figure, "figcaption");
    super(run, figure);
    Object.assign(this, {title, lines: [], limits: []}, panel);
    add(add(caption, "strong", {}, title), "span", {class: "remark"}, panel ? `  (${panel.unit})` : "  (none in this run)");
    const legend = add(caption, "span", {class: "legend"});
    this.readings = this.lines.map((line, k) => legendEntry(legend, line.name, `line${k % 8}`));
  }

  // Runs that are compared share a scale, until one is zoomed.
  range() {
    const shown = this.showsZero ? [0, ...this.limits] : [];
    let low = Math.min(...shown), high = Math.max(...shown);
    for (const run of this.run.isZoomed ? [this.run] : runs) {
      const [first, last] = (run === this.run ? run.span : [0, run.end]).map(t => run.index(t));
      for (const line of run.panels[this.title]?.lines ?? []) {
        for (let k = first; k <= last; k++) {
          if (line.low[k] < low) low = line.low[k];
          if (line.high[k] > high) high = line.high[k];
        }
      }
    }
    if (low > high || (low === 0 && high === 0)) return [0, 1];
    const lacking = Math.max(0.04 * Math.abs(high) - (high - low), 0) / 2;
    return [low - lacking, high + lacking];
  }

  draw() {
    this.clear();
    const [low, high] = this.range(), top = 7, step = roundStep((high - low) / 4);
    const y = value => (this.floor - 2 - (value - low) / (high - low) * (this.floor - 2 - top)).toFixed(1);
    const rule = (value, kind) => add(this.svg, "line", {class: kind, x1: LEFT, x2: LEFT + this.width, y1: y(value), y2: y(value)});
    for (const value of multiples(step, low, high)) {
      rule(value, "grid");
      add(this.svg, "text", {x: LEFT - 8, y: +y(value) + 4, "text-anchor": "end"}, short(value));
    }
    this.limits.forEach(limit => rule(limit, "limit"));
    [...this.lines.entries()].reverse().forEach(([k, line]) => this.trace(line, y, colour(`line${k % 8}`)));
  }

  // Each pixel shows the least and the greatest of its samples, as a band.
  trace(line, y, tone) {
    const run = this.run, [first, last] = run.span.map(t => run.index(t));
    const stride = Math.max(Math.floor((last - first) / this.width), 1), stretches = [[]];
    for (let k = first; k <= last; k += stride) {
      let low = Infinity, high = -Infinity;
      for (let j = k; j < k + stride && j <= last; j++) {
        if (line.low[j] < low) low = line.low[j];
        if (line.high[j] > high) high = line.high[j];
      }
      const x = clamp(this.x(k * run.step), LEFT, LEFT + this.width).toFixed(1);
      if (low <= high) stretches.at(-1).push([`${x},${y(high)}`, `${x},${y(low)}`]);
      else if (stretches.at(-1).length) stretches.push([]);
    }
    const d = stretches.filter(points => points.length)
      .map(points => `M${points.map(pair => pair[0]).join(" ")} ${points.map(pair => pair[1]).reverse().join(" ")}Z`);
    const isBand = stride > 2 || line.low !== line.high;
    const style = `stroke:${tone};stroke-width:${isBand ? 1 : 1.4};fill:${tone};fill-opacity:.35`;
    add(this.svg, "path", {class: "trace", d: d.join(""), style});
  }

  point(t) {
    super.point(t);
    this.lines.forEach((line, k) => {
      const at = this.run.index(t ?? 0), value = -line.low[at] > line.high[at] ? line.low[at] : line.high[at];
      this.readings[k].textContent = t === null || Number.isNaN(value) ? "" : short(value);
    });
  }
}

class TrackMap {
  constructor(run, card) {
    Object.assign(this, {run, card});
    this.svg = add(card, "svg", {width: "100%", height: "100%"});
    const legend = add(card, "div", {class: "legend"}), sailed = new Set(run.track.mode);
    if (run.routes.length) legendEntry(legend, "route", "route");
    run.modes.forEach((mode, k) => sailed.has(k) && mode !== "disarmed" && legendEntry(legend, mode, mode));
    if (run.fences.length + run.keepOuts.length) legendEntry(legend, "fence", "fault");
    this.svg.onwheel = event => {
      if (!event.ctrlKey && !event.metaKey) return;  // A plain scroll moves the page.
      event.preventDefault();
      const box = this.svg.getBoundingClientRect(), factor = Math.exp(-clamp(event.deltaY, -200, 200) / 400);
      const scale = clamp(this.scale * factor, 1e-4, 5e3), shift = 1 / this.scale - 1 / scale;
      this.centre[0] += (event.clientX - box.left - box.width / 2) * shift;
      this.centre[1] -= (event.clientY - box.top - box.height / 2) * shift;
      this.scale = scale;
      this.draw();
    };
    this.svg.onpointermove = event => {
      if (!event.buttons) return;
      this.centre = [this.centre[0] - event.movementX / this.scale, this.centre[1] + event.movementY / this.scale];
      this.draw();
    };
    this.svg.ondblclick = () => run.zoom(0, run.end);
    this.refit();
  }

  // To the track within the span. Zoomed out, to the route too, and the fence unless it is far larger.
  refit() {
    const run = this.run, [first, last] = run.span.map(t => run.index(t));
    const bounds = (box, x, y) => Number.isFinite(x + y) ? [Math.min(box[0], x), Math.max(box[1], x), Math.min(box[2], y), Math.max(box[3], y)] : box;
    const around = (box, lines) => lines.reduce((all, line) => line.reduce((b, x, k) => k % 2 ? b : bounds(b, x, line[k + 1]), all), box);
    const size = box => Math.max(box[1] - box[0], box[3] - box[2], 2 * run.length);
    let box = [Infinity, -Infinity, Infinity, -Infinity];
    for (let k = first; k <= last; k++) box = bounds(box, run.track.x[k], run.track.y[k]);
    if (!run.isZoomed) {
      box = around(box, run.routes);
      const fenced = around(box, [...run.fences, ...run.keepOuts]);
      if (size(fenced) < 3 * size(box)) box = fenced;
    }
    if (box[0] > box[1]) box = [0, 0, 0, 0];
    const least = 3 * run.length;
    this.centre = [(box[0] + box[1]) / 2, (box[2] + box[3]) / 2];
    this.scale = Math.min((this.card.clientWidth - 70) / Math.max(box[1] - box[0], least), (this.card.clientHeight - 90) / Math.max(box[3] - box[2], least));
  }

  place(x, y) { return [this.width / 2 + (x - this.centre[0]) * this.scale, this.height / 2 - (y - this.centre[1]) * this.scale]; }
  pair(x, y) { return this.place(x, y).map(value => value.toFixed(1)).join(); }

  draw() {
    const {run, svg} = this;
    [this.width, this.height] = [this.card.clientWidth, this.card.clientHeight];
    svg.replaceChildren();
    const spacing = roundStep(60 / this.scale);
    this.drawGrid(spacing);
    const outline = (lines, style) => lines.length && add(svg, "path", {class: "trace", style, d: lines.map(line =>
      `M${Array.from({length: line.length / 2}, (_, k) => this.pair(line[2 * k], line[2 * k + 1])).join(" ")}`).join("")});
    const fence = `stroke:${colour("fault")};stroke-dasharray:6 5`;
    outline(run.fences, fence);
    outline(run.keepOuts, `${fence};fill:${colour("fault")};fill-opacity:.1`);
    const routeLength = run.routes.reduce((most, line) => Math.max(most, line.reduce((sum, x, k) =>
      k % 2 || k < 2 ? sum : sum + Math.hypot(x - line[k - 2], line[k + 1] - line[k - 1]), 0)), 0);
    this.crowded = routeLength * this.scale > 8000 && !run.isZoomed;
    outline(run.routes, `stroke:${colour("route")};stroke-width:${this.crowded ? 3 : 8}`);
    const [first, last] = run.span.map(t => run.index(t));
    if (run.isZoomed) this.drawTrack(0, run.track.x.length - 1, 0.25);
    this.drawTrack(first, last, 1);
    this.drawHulls(first, last);
    this.drawTroubles();
    this.drawScale(spacing);
    this.live = add(svg, "g");
    this.point(null);
  }

  drawGrid(spacing) {
    const [x, y] = this.centre, across = this.width / 2 / this.scale, up = this.height / 2 / this.scale;
    const columns = multiples(spacing, x - across, x + across).map(east => `M${this.place(east, 0)[0]},0V${this.height}`);
    const rows = multiples(spacing, y - up, y + up).map(north => `M0,${this.place(0, north)[1]}H${this.width}`);
    add(this.svg, "path", {class: "grid", d: [...columns, ...rows].join("")});
  }

  drawScale(spacing) {
    const y = this.height - 14, label = spacing >= 1000 ? `${spacing / 1000} km` : `${short(spacing)} m`;
    add(this.svg, "path", {class: "trace", d: `M14,${y - 5}v5h${spacing * this.scale}v-5`, style: `stroke:${colour("faint")}`});
    add(this.svg, "text", {x: 20, y: y - 5}, label);
    add(this.svg, "text", {x: 14, y: 22}, "N ↑");
  }

  drawTrack(first, last, opacity) {
    const {x, y, mode} = this.run.track, paths = this.run.modes.map(() => []);
    let before = null;
    for (let k = first; k <= last; k++) {
      if (Number.isNaN(x[k] + mode[k])) { before = null; continue; }
      const here = this.place(x[k], y[k]), continues = before?.mode === mode[k];
      if (continues && Math.hypot(here[0] - before.at[0], here[1] - before.at[1]) < 0.7) continue;
      if (!continues) paths[mode[k]].push(`M${(before?.at ?? here).join()}`);
      paths[mode[k]].push(`L${this.pair(x[k], y[k])}`);
      before = {at: here, mode: mode[k]};
    }
    // The long stretches go underneath.
    const order = [...this.run.modes.entries()].sort(([a], [b]) => paths[b].length - paths[a].length);
    order.forEach(([k, name]) => paths[k].length && add(this.svg, "path", {
      class: `trace track ${name}`, d: paths[k].join(""), opacity,
      style: `stroke:${colour(name)};stroke-width:${name !== "follow" ? 3 : this.crowded ? 1 : 2}`,
    }));
  }

  // To scale, a few lengths apart, and only where they are large enough to see.
  drawHulls(first, last) {
    const {x, y, mode} = this.run.track, length = this.run.length;
    if (length * this.scale < 12) return;
    let drawn = null;
    for (let k = last, count = 0; k >= first && count < 60; k--) {
      if (Number.isNaN(x[k] + mode[k]) || (drawn !== null && Math.hypot(x[k] - x[drawn], y[k] - y[drawn]) < 2.5 * length)) continue;
      this.drawHull(this.svg, k, length, 0.12);
      [drawn, count] = [k, count + 1];
    }
  }

  drawHull(parent, k, length, opacity) {
    const {x, y, yaw, mode} = this.run.track, cos = length * Math.cos(yaw[k]), sin = length * Math.sin(yaw[k]);
    const points = HULL.map(([ahead, port]) => this.pair(x[k] + ahead * cos - port * sin, y[k] + ahead * sin + port * cos));
    const tone = colour(this.run.modes[mode[k]]);
    add(parent, "polygon", {points: points.join(" "), fill: tone, "fill-opacity": opacity, stroke: tone, "stroke-opacity": 0.55});
  }

  drawTroubles() {
    const {x, y} = this.run.track, labelled = [];
    for (const t of this.run.troubles) {
      let k = this.run.index(t);
      while (k > 0 && Number.isNaN(x[k])) k--;
      const [cx, cy] = this.place(x[k], y[k]);
      if (Number.isNaN(cx) || labelled.some(([a, b]) => Math.abs(a - cx) < 42 && Math.abs(b - cy) < 14)) continue;
      labelled.push([cx, cy]);
      add(this.svg, "circle", {cx, cy, r: 5, fill: "none", stroke: colour("fault"), "stroke-width": 1.8});
      add(this.svg, "text", {x: cx + 9, y: cy - 7, style: `fill:${colour("fault")};font-weight:600;paint-order:stroke;stroke:${colour("sea")};stroke-width:3`}, clock(t));
    }
  }

  // The boat and the wind at the cursor; without one, the mean wind of the span.
  point(t) {
    const run = this.run, {x, mode, wind_x, wind_y} = run.track;
    const [first, last] = (t === null ? run.span : [t, t]).map(time => run.index(time));
    this.live.replaceChildren();
    if (t !== null && !Number.isNaN(x[first] + mode[first])) this.drawHull(this.live, first, Math.max(run.length, 20 / this.scale), 0.9);
    let east = 0, north = 0, speed = 0, count = 0;
    for (let k = first; k <= last; k++) {
      if (Number.isNaN(wind_x[k])) continue;
      [east, north, speed, count] = [east + wind_x[k], north + wind_y[k], speed + Math.hypot(wind_x[k], wind_y[k]), count + 1];
    }
    if (!count) return;
    const dial = add(this.live, "g", {class: "wind", transform: `translate(${this.width - 46},38)`});
    add(dial, "circle", {r: 25, fill: colour("card"), stroke: colour("rule")});
    add(dial, "path", {d: "M-17,-1.5H6V-7L18,0 6,7V1.5H-17Z", fill: colour("wind"), transform: `rotate(${-Math.atan2(north, east) * 180 / Math.PI})`});
    add(dial, "text", {y: 41, "text-anchor": "middle", style: `paint-order:stroke;stroke:${colour("sea")};stroke-width:4`}, `wind ${(speed / count).toFixed(1)} m/s`);
  }
}

const runs = JSON.parse(document.getElementById("runs").textContent).map(data => new Run(data));
const runOf = node => runs[node.closest("[data-run]").dataset.run];
for (const [selector, View] of [[".map", TrackMap], [".timeline", Timeline], [".chart", Chart]]) {
  document.querySelectorAll(selector).forEach(node => runOf(node).views.push(new View(runOf(node), node)));
}
for (const button of document.querySelectorAll(".when")) {
  button.onclick = () => runOf(button).zoom(+button.dataset.start - 10, +button.dataset.end + 10);
}
(window.onresize = () => runs.forEach(run => run.zoom(...run.span)))();
