// Users' text reaches the page only through textContent, option values and the canvas.
const views = JSON.parse(document.getElementById("views").textContent);
const [focusMenu, search, details] = ["focus", "search", "details"].map((id) => document.getElementById(id));
const network = new vis.Network(document.getElementById("network"), {}, {
  physics: false,
  layout: { improvedLayout: false },
  nodes: { font: { face: "system-ui, sans-serif", color: "#1c2530", strokeWidth: 4 }, borderWidth: 0 },
  edges: { smooth: false, width: 1.4 },
  interaction: { hover: true },
});

function describe(id) {
  const about = views[focusMenu.value].nodes.find((node) => node.id === id)?.about;
  details.hidden = !about;
  if (!about) return;
  const [name, figures, text, button] = details.children;
  const reviews = about.kind === "review" ? "" : ` · ${about.reviews.toLocaleString("en")} review${about.reviews === 1 ? "" : "s"}`;
  name.textContent = about.name;
  figures.textContent = about.kind + reviews + (about.score === null ? "" : ` · scores ${Math.round(100 * about.score)}`);
  text.textContent = about.text ?? "";
  button.hidden = !Object.hasOwn(views, id) || id === focusMenu.value;
  button.onclick = () => show(id);
}

function show(name) {
  focusMenu.value = name;
  network.setData(views[name]);
  network.fit();
  // On a phone the whole would be too small to read, so start at the first brand or product.
  if (network.getScale() < 0.45) network.focus(views[name].nodes[0].id, { scale: 0.6 });
  details.hidden = true;
}

function find() {
  const words = search.value.trim().toLowerCase();
  const tests = [(a) => a.name.toLowerCase() === words, (a) => `${a.name} ${a.text ?? ""}`.toLowerCase().includes(words)];
  for (const name of words ? [focusMenu.value, ...Object.keys(views)] : []) {
    const node = tests.map((test) => views[name].nodes.find((one) => test(one.about))).find(Boolean);
    if (!node) continue;
    if (name !== focusMenu.value) show(name);
    network.selectNodes([node.id]);
    network.focus(node.id, { scale: 1 });
    return describe(node.id);
  }
  network.unselectAll();
  describe();
}

for (const { id, about } of views[""].nodes) {
  document.getElementById("names").append(new Option("", about.name));
  if (Object.hasOwn(views, id)) focusMenu.append(new Option(`${about.name} (${about.kind})`, id));
}
focusMenu.onchange = () => show(focusMenu.value);
search.oninput = find;
network.on("click", ({ nodes }) => describe(nodes[0]));
network.on("doubleClick", ({ nodes }) => nodes.length && Object.hasOwn(views, nodes[0]) && show(nodes[0]));
show("");
