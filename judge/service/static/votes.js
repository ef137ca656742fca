// One key for each vote. The page works without this file.
"use strict";

const ballot = document.querySelector("form.ballot");
let sending = false;

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("textarea, input");
  if (typing && event.key === "Escape") event.target.blur();
  // A key that is held down must not vote on pairs that nobody has read.
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  [...(ballot?.querySelectorAll("button") ?? [])].find((button) => button.dataset.key === event.key)?.click();
});

// A vote that is refused or lost leaves the page, and its comment, as they are.
ballot?.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (sending) return;
  sending = true;
  const problem = ballot.querySelector("[role=alert]");
  const body = new URLSearchParams(new FormData(ballot, event.submitter));
  const answer = await fetch(ballot.action, { method: "POST", body, headers: { Accept: "application/json" } })
    .then((response) => response.json())
    .catch(() => ({}));
  if (answer.next) return location.assign(answer.next);
  problem.textContent = answer.detail ?? problem.dataset.offline;
  problem.hidden = sending = false;
});

addEventListener("pageshow", () => (sending = false));
