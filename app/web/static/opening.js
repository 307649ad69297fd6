// Opens a broad demand into its parts, under its row. Without this script the link leads to a page with the same table.

async function partsAt(url) {
  const response = await fetch(url, { headers: { Accept: "text/html" } });
  const page = response.ok && new DOMParser().parseFromString(await response.text(), "text/html");
  return page && page.querySelector(".demand-parts");
}

async function toggle(link) {
  const row = link.closest("tr");
  if (link.ariaExpanded === "true") {
    row.nextElementSibling.remove();
    link.ariaExpanded = "false";
    return;
  }
  link.ariaBusy = "true";
  const parts = await partsAt(link.href).finally(() => (link.ariaBusy = null));
  if (!parts) return location.assign(link.href);
  const below = Object.assign(document.createElement("tr"), { className: "opened" });
  Object.assign(below.insertCell(), { colSpan: row.cells.length }).append(parts);
  row.after(below);
  link.ariaExpanded = "true";
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("tr a[data-opens]");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (!link.ariaBusy) toggle(link);
});
