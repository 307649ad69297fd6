// Shows each save of the watched ontology as it comes.

const shown = Number(document.querySelector("[data-saves]").dataset.saves);
for (;;) {
  await new Promise((resume) => setTimeout(resume, 500));
  const response = document.hidden ? null : await fetch("/data/ontology/saves").catch(() => null);
  if (response?.ok && (await response.json()).number !== shown) break;
}
location.replace(location.pathname);
