import { add, load, save, size } from "./basket.js";

const basket = load(localStorage);

function render() {
  const count = size(basket);
  document.querySelector("[role=status]").textContent = `${count} ${count === 1 ? "item" : "items"} in your basket`;
}

for (const button of document.querySelectorAll("button")) {
  button.addEventListener("click", () => {
    add(basket, button.value);
    save(basket, localStorage);
    render();
  });
}
render();
