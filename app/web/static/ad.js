// Words selected in the ad become the demand to add, and a correction keeps the reader's place.

const text = document.getElementById("ad-text");
const field = document.querySelector("#add [name=demand]");

text?.addEventListener("pointerup", () => {
  const words = getSelection().toString().trim();
  if (!field || !words || words.length > field.maxLength) return;
  field.value = words;
  field.scrollIntoView({ block: "nearest" });
});

document.getElementById("demands").addEventListener("submit", () => {
  sessionStorage.setItem("place", JSON.stringify([scrollY, text?.scrollTop ?? 0]));
});

const place = JSON.parse(sessionStorage.getItem("place"));
sessionStorage.removeItem("place");
if (place) {
  scrollTo(0, place[0]);
  text?.scrollTo(0, place[1]);
}
