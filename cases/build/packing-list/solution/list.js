const items = JSON.parse(localStorage.getItem("items") ?? "[]");
const list = document.querySelector("ul");

function update() {
  localStorage.setItem("items", JSON.stringify(items));
  const packed = items.filter((item) => item.packed).length;
  document.querySelector("[role=status]").textContent = `${packed} of ${items.length} packed`;
}

function show(item) {
  const row = document.querySelector("template").content.firstElementChild.cloneNode(true);
  const box = row.querySelector("input");
  box.checked = item.packed;
  box.after(item.name);
  box.addEventListener("change", () => {
    item.packed = box.checked;
    update();
  });
  row.querySelector("button").addEventListener("click", () => {
    items.splice(items.indexOf(item), 1);
    row.remove();
    update();
  });
  list.append(row);
}

document.querySelector("form").addEventListener("submit", (event) => {
  event.preventDefault();
  const item = { name: document.querySelector("#item").value.trim(), packed: false };
  items.push(item);
  show(item);
  update();
  event.target.reset();
});

items.forEach(show);
update();
