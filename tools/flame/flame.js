// Draws the graph of graph.go. Each choice builds a new tree of boxes from the samples that it keeps.
{
  const byId = (id) => document.getElementById(id);
  const graph = JSON.parse(byId("stacks").textContent);
  const [flame, search, thread, reversed, before, from, to] =
    ["flame", "search", "thread", "reversed", "before", "from", "to"].map(byId);
  const slots = graph.samples.reduce((most, [, , slot]) => Math.max(most, slot + 1), 1);
  const narrowest = 1 / 2000;
  let root, zoomed;

  const percent = (share) => `${(100 * share).toFixed(1)}%`;
  const amount = (weight) => {
    if (graph.unit === "nanoseconds") return `${(weight / 1e6).toFixed(0)} ms`;
    if (graph.unit === "count") return `${weight} samples`;
    const power = Math.min(4, Math.floor(Math.log2(Math.max(weight, 1)) / 10));
    return `${(weight / 1024 ** power).toFixed(Math.min(power, 1))} ${["B", "KB", "MB", "GB", "TB"][power]}`;
  };
  const ofThread = (samples) => samples.filter(([, index]) => thread.value === "" || index === Number(thread.value));
  const newBox = (method, parent) => ({ method, parent, now: 0, base: 0, children: new Map() });
  const side = () => (before?.checked ? "base" : "now");

  function addToTree(samples, name) {
    const weights = new Map();
    for (const [call, , , weight] of samples) weights.set(call, (weights.get(call) ?? 0) + weight);
    for (const [innermost, weight] of weights) {
      const path = [];
      for (let call = innermost; call > 0; call = graph.calls[call][0]) path.push(graph.calls[call][1]);
      if (!reversed.checked) path.reverse();
      let box = root;
      box[name] += weight;
      for (const index of path) {
        if (!box.children.has(index)) box.children.set(index, newBox(graph.methods[index], box));
        box = box.children.get(index);
        box[name] += weight;
      }
    }
  }

  function choose() {
    const [first, end] = [Number(from.value), Number(to.value)].sort((a, b) => a - b);
    const samples = ofThread(graph.samples);
    root = zoomed = newBox(graph.methods[0]);
    addToTree(samples.filter(([, , slot]) => slot >= first && slot < end), "now");
    addToTree(ofThread(graph.base ?? []), "base");
    const seconds = (slot) => (slot * graph.slotSeconds).toFixed(2);
    byId("chosen").textContent = amount(root.now) + (slots > 1 ? ` from ${seconds(first)} s to ${seconds(end)} s` : "");
    drawTimeline(samples, first, end);
    draw();
  }

  function drawTimeline(samples, first, end) {
    const weights = Array(slots).fill(0);
    for (const [, , slot, weight] of samples) weights[slot] += weight;
    const most = Math.max(...weights, 1);
    byId("timeline").replaceChildren(...weights.map((weight, slot) => {
      const bar = document.createElement("i");
      bar.style.height = percent(weight / most);
      bar.style.opacity = slot >= first && slot < end ? 1 : 0.25;
      return bar;
    }));
  }

  const matches = (box) => search.value !== "" && box.method.name.includes(search.value);

  function button(box, x, width, row) {
    const element = document.createElement("button");
    const [now, base] = [box.now / root.now || 0, box.base / root.base || 0];
    element.textContent = box.method.short;
    element.title = `${box.method.name}: ${percent(now)}, ${amount(box.now)}`;
    element.className = box.method.colour;
    element.style.cssText = `--x:${x};--w:${width};--row:${row}`;
    if (graph.base) {
      element.title += `, before ${percent(base)}`;
      element.className = now > base ? "grown" : "shrunk";
      element.style.setProperty("--strength", percent(0.05 + (0.7 * Math.abs(now - base)) / Math.max(now, base)));
    }
    element.classList.toggle("match", matches(box));
    element.onclick = () => {
      zoomed = box;
      draw();
    };
    return element;
  }

  // The boxes are siblings, because browsers flatten a deep nest of elements.
  function draw() {
    const callers = [];
    for (let box = zoomed.parent; box; box = box.parent) callers.unshift(box);
    flame.replaceChildren(...callers.map((box, row) => button(box, 0, 1, row)));
    let rows = 0;
    const pending = zoomed[side()] > 0 ? [[zoomed, 0, callers.length]] : [];
    for (const [box, x, row] of pending) {
      flame.append(button(box, x, box[side()] / zoomed[side()], row));
      rows = row + 1;
      let next = x;
      for (const child of [...box.children.values()].sort((a, b) => (a.method.name < b.method.name ? -1 : 1))) {
        const width = child[side()] / zoomed[side()];
        if (width >= narrowest) pending.push([child, next, row + 1]);
        next += width;
      }
    }
    flame.style.setProperty("--rows", rows);
    byId("matched").textContent = search.value && `${percent(matchedWeight() / root[side()] || 0)} matches`;
  }

  // A match within a match is not counted again.
  function matchedWeight() {
    let weight = 0;
    const pending = [root];
    for (const box of pending) {
      if (matches(box)) weight += box[side()];
      else box.children.forEach((child) => pending.push(child));
    }
    return weight;
  }

  const threadWeights = graph.threads.map(() => 0);
  for (const [, index, , weight] of graph.samples) threadWeights[index] += weight;
  for (const index of [...threadWeights.keys()].sort((a, b) => threadWeights[b] - threadWeights[a])) {
    if (graph.threads[index]) thread.add(new Option(`${graph.threads[index]} (${amount(threadWeights[index])})`, index));
  }
  from.max = to.max = slots;
  from.value = 0;
  to.value = slots;
  byId("times").hidden = slots === 1;
  for (const control of [thread, reversed, before, from, to]) control?.addEventListener("input", choose);
  search.addEventListener("input", draw);
  choose();
}
