// The lead's pages work without this file. It shows that slow things are under way.
"use strict";

const parsed = (html) => new DOMParser().parseFromString(html, "text/html");

function tell(near, text) {
  document.querySelector(".notice.of-script")?.remove();
  const notice = Object.assign(document.createElement("p"), { className: "notice error of-script", textContent: text });
  notice.setAttribute("role", "alert");
  near.after(notice);
}

// A download leaves the page in place, so only a script can tell when it is ready.
async function download(form, button) {
  button.classList.add("working");
  try {
    const response = await fetch(`${button.formAction}?${new URLSearchParams(new FormData(form, button))}`);
    if (!response.ok) {
      return tell(button.closest(".heading"), parsed(await response.text()).querySelector(".notice").textContent);
    }
    const [, name] = response.headers.get("content-disposition").match(/filename\*?=(?:utf-8'')?"?([^"]+)/);
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement("a"), { href, download: decodeURIComponent(name) }).click();
  } catch (error) {
    tell(button.closest(".heading"), String(error));
  } finally {
    button.classList.remove("working");
  }
}

document.addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  if (event.submitter?.name === "format") {
    event.preventDefault();
    download(event.target, event.submitter);
  } else {
    document.body.classList.add("busy");
  }
});
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([href^='#'], [download], [target])");
  const here = link && link.pathname + link.search === location.pathname + location.search;
  if (link && !here && !event.ctrlKey && !event.metaKey && !event.shiftKey) document.body.classList.add("busy");
});
window.addEventListener("pageshow", () => document.body.classList.remove("busy"));
