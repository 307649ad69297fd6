// Conveniences for forms. All but the course picker work without them.

import { fetchPart } from "./fetching.js";

let latest = 0;
async function updateInPlace(form) {
  const fields = [...new FormData(form)].filter(([, value]) => value);
  const url = `${location.pathname}?${new URLSearchParams(fields)}`;
  const turn = ++latest;
  const fresh = await fetchPart(url, `#${form.dataset.live}`);
  if (turn !== latest) return;
  if (!fresh) return location.assign(url);
  const focused = document.activeElement.id;
  document.getElementById(form.dataset.live).replaceWith(fresh);
  document.getElementById(focused)?.focus({ preventScroll: true });
  history.replaceState(null, "", url);
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) event.preventDefault();
  if (form.dataset.live) {
    event.preventDefault();
    updateInPlace(form);
  }
});

// A keyboard changes a closed list with each arrow key, so its user submits with the button.
let usesKeyboard = false;
document.addEventListener("keydown", () => (usesKeyboard = true));
document.addEventListener("pointerdown", () => (usesKeyboard = false));
document.addEventListener("change", ({ target }) => {
  const settled = target.type === "checkbox" || (target.tagName === "SELECT" && !usesKeyboard);
  if (settled && target.form?.hasAttribute("data-submit-on-change")) target.form.requestSubmit();
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-print]")) print();
});

const suggestions = Object.assign(document.createElement("datalist"), { id: "course-suggestions" });
document.body.append(suggestions);
document.addEventListener("input", async ({ target }) => {
  if (!target.hasAttribute("data-suggest-courses")) return;
  target.setAttribute("list", suggestions.id);
  const q = target.value;
  const institution = target.form.elements.institution?.value ?? "";
  const courses = await (await fetch(`/courses/suggestions?${new URLSearchParams({ q, institution })}`)).json();
  if (q === target.value) suggestions.replaceChildren(...courses.map(({ code, title }) => new Option(`${code} ${title}`, code)));
});

const pick = document.getElementById("pick");
if (pick) {
  const grade = document.getElementById("pick-grade");
  const list = pick.form.elements.courses;
  const add = () => {
    if (!pick.value.trim()) return;
    const line = [pick.value, grade.value].filter(Boolean).join(", ");
    list.value = [list.value.trimEnd(), line].filter(Boolean).join("\n");
    pick.value = grade.value = "";
    pick.focus();
  };
  document.getElementById("pick-add").addEventListener("click", add);
  for (const field of [pick, grade]) {
    field.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      add();
    });
  }
}

while (document.querySelector("[data-poll]")) {
  await new Promise((resume) => setTimeout(resume, 400));
  const fresh = await fetchPart(location.href, "#working");
  if (!fresh) {
    location.reload();
    break;
  }
  document.getElementById("working").replaceWith(fresh);
}
