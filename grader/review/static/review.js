// Adds keyboard shortcuts and saved comments, and protects unsaved text. Every page also works without this.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const isTyping = (element) => element.matches?.("textarea, select, input:not([type=checkbox], [type=file])");
const frames = () => all(".work iframe");
const DOUBLE_CLICK_MILLISECONDS = 500;
const DOUBLE_PRESS_MILLISECONDS = 400;
const DOUBLE_CLICK_PIXELS = 6;
const TALLEST_FRAME_PIXELS = 30000;
const oneColumn = matchMedia("(max-width: 859px), (max-height: 479px)"); // As in review.css.
const thisScript = document.currentScript.src;
// One server can hold several assignments, and each has its own link to the class.
const storageKey = (name) => `${name} ${(document.getElementById("to-class") ?? location).pathname}`;
let isLeaving = false;
let isServerThere = false;
let hasUnsavedText = false;

function press(control) {
  if (isTyping(control)) {
    control.focus();
    if (control.matches("input")) control.select();
    else control.selectionStart = control.value.length;
    return;
  }
  if (control.type !== "submit" && !control.matches("a")) control.scrollIntoView({ block: "nearest" });
  control.click();
  if (control.matches("[open] > summary")) {
    const fields = all("input", control.parentElement);
    (fields.find((field) => !field.placeholder) ?? fields[0])?.focus();
  }
}

// Whether the middle of a control can be seen: it is in the window, and nothing covers it.
function isInView(control) {
  const { left, top, width, height } = control.getBoundingClientRect();
  return control.contains(document.elementFromPoint(left + width / 2, top + height / 2));
}

function show(control) {
  control.focus({ preventScroll: true });
  control.closest(".choices")?.scrollIntoView({ block: "center" });
  control.scrollIntoView({ block: "nearest" });
}

// In one column a frame is as tall as its content, so that only the page scrolls.
function fit(frame) {
  const root = frame.contentDocument?.documentElement;
  if (!root) return;
  root.classList.toggle("fitted", oneColumn.matches);
  const isBlank = frame.contentWindow.location.href === "about:blank";
  const height = isBlank ? 0 : Math.min(Math.ceil(root.getBoundingClientRect().height) + 2, TALLEST_FRAME_PIXELS);
  frame.style.height = oneColumn.matches ? `${height}px` : "";
}

// A quick second press of a key is ignored: nobody can have read the next student's doubt that soon.
function isASecondPress(key) {
  const last = JSON.parse(sessionStorage.getItem(storageKey("key")));
  if (last?.key === key && Date.now() - last.at < DOUBLE_PRESS_MILLISECONDS) return true;
  sessionStorage.setItem(storageKey("key"), JSON.stringify({ key, at: Date.now() }));
  return false;
}

function onKey(event) {
  if (event.isComposing || (event.keyCode === 229 && isTyping(event.target))) return; // Japanese input is under way.
  if (event.key === "Escape") return event.target.blur?.();
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) return document.querySelector("[data-saves]")?.click();
  if (event.ctrlKey || event.metaKey || event.altKey || isTyping(event.target)) return;
  const digit = /^Digit(\d)$/.exec(event.code)?.[1];
  const key = digit ?? event.key.normalize("NFKC").toLowerCase();
  if (key === "j" || key === "k") {
    const views = oneColumn.matches ? [window] : frames().map((frame) => frame.contentWindow);
    for (const view of views) view.scrollBy(0, (key === "j" ? 0.5 : -0.5) * view.innerHeight);
    return;
  }
  const control = all("[data-key]").find((candidate) => candidate.dataset.key === key);
  // A key that is held down, or pressed again before the next student shows, must mark nobody.
  if (event.repeat || isLeaving || (document.readyState !== "complete" && control?.type === "submit")) return;
  // Nothing is saved by a button that cannot be seen.
  if (control?.type === "submit" && !isInView(control)) return show(control);
  if (control?.form?.matches("[data-needs-a-look]") && control.name === "choice" && isASecondPress(key)) return;
  if (control) {
    event.preventDefault();
    press(control);
  } else if (key === "w") {
    const folds = frames().flatMap((frame) => all("details", frame.contentDocument));
    const open = folds.some((fold) => !fold.open);
    for (const fold of folds) fold.open = open;
  } else if (key === "z") {
    for (const frame of frames()) frame.contentDocument.body.classList.toggle("enlarged");
  }
}

// Only whole lines count, since one saved comment may be a part of another.
const holdsComment = (text, comment) => `\n${text}\n`.includes(`\n${comment}\n`);

function toggleComment(button) {
  const box = button.form.querySelector("textarea[name=comment]");
  const comment = button.dataset.comment;
  const rest = `\n${box.value}\n`.replace(`\n${comment}\n`, "\n").trim();
  box.value = holdsComment(box.value, comment) ? rest : `${box.value.trim()}\n${comment}`.trim();
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

function showUsedComments() {
  const text = document.querySelector("textarea[name=comment]")?.value ?? "";
  for (const button of all("[data-comment]")) button.setAttribute("aria-pressed", holdsComment(text, button.dataset.comment));
}

async function searchAsTyped(form) {
  const address = () => `?${new URLSearchParams(new FormData(form))}`;
  const asked = address();
  await new Promise((resolve) => setTimeout(resolve, 150));
  if (asked !== address()) return;
  const page = new DOMParser().parseFromString(await (await fetch(asked)).text(), "text/html");
  if (asked !== address() || !page.getElementById("found")) return;
  document.getElementById("found").replaceWith(page.getElementById("found"));
  history.replaceState(null, "", asked);
  sessionStorage.setItem(storageKey("class"), asked);
}

// The next student's page can be there before the second half of a double click, with a button in the same place.
function isASecondClick(event) {
  const last = JSON.parse(sessionStorage.getItem(storageKey("click")));
  const click = { at: Date.now(), x: event.screenX, y: event.screenY };
  const isSoon = last && click.at - last.at < DOUBLE_CLICK_MILLISECONDS;
  if (event.detail > 1 || (isSoon && Math.hypot(click.x - last.x, click.y - last.y) < DOUBLE_CLICK_PIXELS)) return true;
  sessionStorage.setItem(storageKey("click"), JSON.stringify(click));
  return false;
}

// A server that was stopped or started again no longer takes this page, and leaving it would lose what was typed.
async function submitIfServerIsThere(form, submitter) {
  isLeaving = true;
  const answer = await fetch(thisScript, { method: "HEAD", cache: "no-store" }).catch(() => null);
  isLeaving = false;
  isServerThere = Boolean(answer?.ok);
  if (isServerThere) return form.requestSubmit(submitter);
  const banner = document.getElementById("unreachable");
  Object.assign(banner, { className: "banner bad", role: "alert", textContent: banner.dataset.text });
}

addEventListener("keydown", onKey);

addEventListener("click", (event) => {
  const saves = event.target.closest("button")?.matches("form[method=post]:not([data-stays]) button:not([type=button])");
  if (saves && event.detail && isASecondClick(event)) return event.preventDefault();
  const question = event.target.closest("[data-asks]")?.dataset.asks;
  if (question && !confirm(question)) event.preventDefault();
  const comment = event.target.closest("[data-comment]");
  if (comment) toggleComment(comment);
  const toggle = event.target.closest("[data-toggles-frame]");
  if (toggle) {
    event.preventDefault();
    const [frame] = frames();
    frame.contentWindow.location.replace(frame.contentWindow.location.href === toggle.href ? frame.src : toggle.href);
  }
});

addEventListener("input", (event) => {
  const { form, dataset, checked, type } = event.target;
  if (type === "search") searchAsTyped(form);
  if (dataset.ticks) for (const box of all(`[name=${dataset.ticks}]`)) box.checked = checked;
  // The download is of what the preview shows, so other options need a new preview.
  if (form?.dataset.voids) document.getElementById(form.dataset.voids)?.setAttribute("disabled", "");
  if (form?.autocomplete === "off" && (type !== "checkbox" || form.id === "decision")) hasUnsavedText = true;
  showUsedComments();
});

addEventListener("submit", (event) => {
  if ("stays" in event.target.dataset) return;
  if (isLeaving) return event.preventDefault();
  if (event.target.autocomplete === "off" && hasUnsavedText && !isServerThere) {
    event.preventDefault();
    return submitIfServerIsThere(event.target, event.submitter);
  }
  if (event.target.autocomplete === "off") hasUnsavedText = false;
  isLeaving = !hasUnsavedText;
});

addEventListener("beforeunload", (event) => hasUnsavedText && event.preventDefault());
addEventListener("pageshow", (event) => event.persisted && location.reload());

// A click in a student's work moves the focus there. Keys must go on working.
document.addEventListener("load", (event) => event.target.contentWindow?.addEventListener("keydown", onKey), true);

document.addEventListener(
  "load",
  ({ target }) => {
    if (!target.matches?.(".work iframe") || !target.contentDocument) return;
    fit(target);
    new ResizeObserver(() => requestAnimationFrame(() => fit(target))).observe(target.contentDocument.documentElement);
  },
  true,
);
oneColumn.addEventListener("change", () => frames().forEach(fit));

// A browser leaves a control where it is if any of it shows, even under a bar.
addEventListener("focusin", ({ target }) => {
  if (target.matches(":focus-visible") && !target.closest(".student-bar, .sticks, footer")) target.scrollIntoView({ block: "nearest" });
});

addEventListener("DOMContentLoaded", () => {
  hasUnsavedText = all("[data-unsaved] textarea").some((box) => box.value);
  showUsedComments();
  // The link to the class leads back to the table as it was left.
  const link = document.getElementById("to-class");
  if (document.getElementById("class-table")) sessionStorage.setItem(storageKey("class"), location.search);
  else if (link) link.search = sessionStorage.getItem(storageKey("class")) ?? "";
});
