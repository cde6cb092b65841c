// Follows a job, takes files that are dropped on their box, and adds up a rubric's points. Every page also works without this.
const FOLLOW_MILLISECONDS = 500;

async function follow(id) {
  await new Promise((resolve) => setTimeout(resolve, FOLLOW_MILLISECONDS));
  const answer = await fetch(location.href).catch(() => null);
  const banner = document.getElementById("unreachable");
  if (!answer?.ok) {
    Object.assign(banner, { className: "banner bad", role: "alert", textContent: banner.dataset.stopped });
    return answer || follow(id); // Only a server that was started again answers, and it has another address.
  }
  Object.assign(banner, { className: "", textContent: "" });
  const fresh = new DOMParser().parseFromString(await answer.text(), "text/html").getElementById(id);
  if (!fresh) return location.replace(answer.url.split("?")[0] === location.href.split("?")[0] ? location.pathname : answer.url);
  document.getElementById(id).replaceChildren(...fresh.childNodes);
  if (fresh.matches("[data-follows]")) follow(id);
}

function showTotal() {
  const points = [...document.querySelectorAll("[data-adds]")].map((field) => Number(field.value.normalize("NFKC")));
  const total = points.reduce((sum, one) => sum + one, 0);
  document.getElementById("total").textContent = Number.isNaN(total) ? "?" : Math.round(total * 100) / 100;
}

// A file that misses its box would otherwise replace the page.
for (const kind of ["dragover", "dragleave", "drop"]) {
  addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    const box = event.target.closest?.(".drop, .supply");
    box?.classList.toggle("over", kind === "dragover");
    if (!box || kind !== "drop") return;
    const [field, files] = [box.querySelector("[type=file]"), new DataTransfer()];
    for (const file of [...event.dataTransfer.files].slice(0, field.multiple ? undefined : 1)) files.items.add(file);
    field.files = files.files;
  });
}

addEventListener("input", (event) => "adds" in event.target.dataset && showTotal());

addEventListener("DOMContentLoaded", () => {
  for (const part of document.querySelectorAll("[data-follows]")) follow(part.id);
  for (const field of document.querySelectorAll("[data-zone]")) field.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (document.getElementById("total")) showTotal();
});
