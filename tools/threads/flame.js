const flame = document.getElementById("flame");
const search = document.getElementById("search");
const boxes = [...flame.querySelectorAll("button")].map((element) => {
  const number = (name) => Number(element.style.getPropertyValue(name));
  return { element, method: element.title.replace(/: [^:]*$/, ""), x: number("--x"), width: number("--w") };
});

for (const { element, x, width } of boxes) {
  element.onclick = () => {
    flame.style.setProperty("--from", x);
    flame.style.setProperty("--span", width);
    const slack = 1e-5;
    for (const box of boxes) box.element.hidden = box.x + box.width < x + slack || box.x > x + width - slack;
  };
}

// Callers come before their callees, so a match within a match is not counted again.
search.oninput = () => {
  let share = 0, end = 0;
  for (const { element, method, x, width } of boxes) {
    const matches = search.value !== "" && method.includes(search.value);
    element.classList.toggle("match", matches);
    if (matches && x + width / 2 > end) [share, end] = [share + width, x + width];
  }
  document.getElementById("matched").textContent = search.value && `${(100 * share).toFixed(1)}% matches`;
};
