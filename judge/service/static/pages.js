// The pages work without this file.
"use strict";

for (const control of document.querySelectorAll("[data-submits]")) {
  control.addEventListener("change", () => control.form.requestSubmit());
}

for (const input of document.querySelectorAll("input[data-remembered]")) {
  input.value ||= localStorage.getItem("name") ?? "";
  input.form.addEventListener("submit", () => localStorage.setItem("name", input.value));
}

for (const page of document.querySelectorAll(".cited")) {
  const mark = page.querySelector("mark");
  if (mark) page.scrollTop = mark.offsetTop - page.clientHeight / 3;
}

// A large run's page comes before its estimate.
document.querySelectorAll("[data-pending]").forEach(async (pending) => {
  const html = await (await fetch(pending.querySelector("a").href)).text();
  pending.replaceWith(new DOMParser().parseFromString(html, "text/html").getElementById(pending.id) ?? pending);
});

// This page answers a form that was not taken. Reloading goes back to the form's own page, and sends nothing.
if (document.body.hasAttribute("data-posted")) history.replaceState(null, "", document.referrer || "/");
