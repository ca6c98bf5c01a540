const button = document.querySelector("button");
const status = document.querySelector("[role=status]");

async function fetchDepartures() {
  const response = await fetch("api/departures.json");
  if (!response.ok) {
    throw new Error(`The server answered ${response.status}`);
  }
  return response.json();
}

function row({ time, destination }) {
  return Object.assign(document.createElement("li"), { textContent: `${time} ${destination}` });
}

button.addEventListener("click", async () => {
  button.disabled = true;
  status.textContent = "Loading…";
  try {
    document.querySelector("ul").replaceChildren(...(await fetchDepartures()).map(row));
    status.textContent = "";
    button.textContent = "Show departures";
  } catch {
    status.textContent = "Could not load the departures.";
    button.textContent = "Try again";
  } finally {
    button.disabled = false;
  }
});
