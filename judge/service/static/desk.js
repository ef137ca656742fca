// The expert's forms. They work without this file, which adds drafts, the running total and the keys.
// The server works out the score that counts.
"use strict";

(() => {
  // The second press of a double Enter must not confirm a zero, nor save a filled form on the next page.
  const PAUSE_MS = 700;
  const TICKS = { Digit1: "yes", Numpad1: "yes", Digit0: "no", Numpad0: "no", Minus: "na", NumpadSubtract: "na" };
  const fieldsOf = (form) => [...form.elements].filter((each) => each.name && !["hidden", "submit"].includes(each.type));
  const isChoice = (field) => field.type === "checkbox" || field.type === "radio";

  // A browser may forbid storage, and the form must work all the same.
  function draftOf(name, ...change) {
    try {
      if (!change.length) return JSON.parse(localStorage.getItem(`draft:${name}`));
      if (change[0]) localStorage.setItem(`draft:${name}`, JSON.stringify(change[0]));
      else localStorage.removeItem(`draft:${name}`);
    } catch {}
    return null;
  }

  function onInput(form, act) {
    document.addEventListener("input", (event) => event.target.form === form && act(event));
  }

  function keepDraft(form) {
    const keyOf = (field) => (isChoice(field) ? `${field.name}=${field.value}` : field.name);
    const state = () => Object.fromEntries(fieldsOf(form).map((each) => [keyOf(each), isChoice(each) ? each.checked : each.value]));
    const saved = JSON.stringify(state());
    const draft = draftOf(form.dataset.draft);
    const [restored, outdated] = ["[data-restored]", "[data-outdated]"].map((each) => form.querySelector(each));
    const replaces = form.elements.replaces?.value ?? "";
    function restore() {
      for (const field of fieldsOf(form).filter((each) => draft && keyOf(each) in draft && !each.disabled)) {
        field[isChoice(field) ? "checked" : "value"] = draft[keyOf(field)];
        if (field.checked || field.name === "reason") field.closest("details")?.setAttribute("open", "");
      }
      if (restored) restored.hidden = JSON.stringify(state()) === saved;
    }
    // A score may have been saved elsewhere since the draft was made.
    if (draft && outdated && (draft.replaces ?? "") !== replaces) outdated.hidden = false;
    else restore();
    outdated?.querySelector("button").addEventListener("click", () => {
      restore();
      outdated.hidden = true;
      form.elements.comment.dispatchEvent(new Event("input", { bubbles: true }));
    });
    restored?.querySelector("button").addEventListener("click", () => {
      draftOf(form.dataset.draft, null);
      form.reset();
      restored.hidden = true;
    });
    onInput(form, () => draftOf(form.dataset.draft, JSON.stringify(state()) === saved ? null : { ...state(), replaces }));
  }

  // The page stays as it is until the server has confirmed the save.
  function sendInPlace(form) {
    const failure = form.querySelector("[data-failure]");
    // Back may bring the page as it was before the save.
    window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
    form.addEventListener("submit", async (event) => {
      const isStopped = event.defaultPrevented || form.hasAttribute("aria-busy");
      event.preventDefault();
      if (isStopped) return;
      form.setAttribute("aria-busy", "true");
      failure.hidden = true;
      let problem = failure.dataset.offline;
      try {
        const body = new URLSearchParams(new FormData(form, event.submitter));
        const options = { method: "POST", body, headers: { Accept: "application/json" }, signal: AbortSignal.timeout(75000) };
        const response = await fetch(form.getAttribute("action"), options);
        const reply = await response.json();
        if (response.ok) {
          draftOf(form.dataset.draft, null);
          return location.assign(reply.next);
        }
        problem = response.status === 401 ? failure.dataset.signedOut : (reply.detail ?? problem);
      } catch {}
      form.removeAttribute("aria-busy");
      failure.textContent = problem;
      failure.hidden = false;
      failure.scrollIntoView({ block: "nearest" });
    });
  }

  function enhanceScoresheet(form) {
    const numbers = [...form.querySelectorAll("input[data-weight]")];
    const rules = [...form.querySelectorAll("input[data-limit]")];
    const items = [...form.querySelectorAll("input[data-points]")];
    const [output, question, digitsOnly] = ["output", "[data-zero]", "[data-digits]"].map((each) => form.querySelector(each));
    const naBox = (input) => input.parentElement.querySelector("[data-short]");
    const scored = () => numbers.filter((input) => !naBox(input)?.checked);
    const zeros = () => rules.filter((rule) => rule.checked && Number(rule.dataset.limit) === 0);
    const sum = (terms) => terms.reduce((a, b) => a + b, 0);
    let quietUntil = performance.now() + PAUSE_MS;
    let isConfirmed = false;

    // null where the field is empty, NaN where it is wrong.
    function valueOf(input) {
      const text = input.value.trim().replace(",", ".");
      if (!text) return null;
      const value = /^[-+]?(\d+\.?\d*|\.\d+)$/.test(text) ? Number(text) : NaN;
      return value < Number(input.dataset.low) || value > Number(input.dataset.high) ? NaN : value;
    }

    function rawScore() {
      if (items.length) {
        const worth = (value) => items.filter((each) => each.checked && each.value === value).map((each) => Number(each.dataset.points));
        return Math.max(0, (100 * sum(worth("yes"))) / sum([...worth("yes"), ...worth("no")].filter((points) => points > 0)));
      }
      const inputs = scored();
      if (inputs.every((input) => valueOf(input) === null)) return NaN;
      if (!("weighted" in form.dataset)) return sum(inputs.map((input) => valueOf(input) ?? 0)) / inputs.length;
      const earned = inputs.map((input) => {
        const { weight, low, high } = input.dataset;
        return (weight * ((valueOf(input) ?? low) - low)) / (high - low);
      });
      return (100 * sum(earned)) / sum(inputs.map((input) => Number(input.dataset.weight)));
    }

    function finalScore() {
      const limits = rules.filter((rule) => rule.checked).map((rule) => Number(rule.dataset.limit));
      return zeros().length ? 0 : Math.min(rawScore(), ...limits);
    }

    function update() {
      for (const input of numbers) {
        const isOff = !scored().includes(input);
        const isWrong = !isOff && Number.isNaN(valueOf(input));
        input.setCustomValidity(isWrong ? input.dataset.wrong : "");
        input.setAttribute("aria-invalid", isWrong);
        input.required = !isOff && !zeros().length;
        input.placeholder = isOff ? naBox(input).dataset.short : "";
      }
      items.forEach((each) => (each.required = !zeros().length));
      const score = finalScore();
      output.value = Number.isFinite(score) ? score.toLocaleString(document.documentElement.lang, { maximumFractionDigits: 2 }) : "–";
      output.classList.toggle("unfinished", [...numbers, ...items].some((each) => each.validity.valueMissing));
    }

    function showGuide(current) {
      numbers.forEach((input) => input.parentElement.classList.toggle("current", input === current));
    }

    for (const input of numbers) {
      input.addEventListener("focus", () => {
        showGuide(input);
        input.select();
      });
      input.addEventListener("beforeinput", (event) => {
        digitsOnly.hidden = !(event.inputType === "insertText" && /[^\d.,+-]/.test(event.data));
        if (!digitsOnly.hidden) event.preventDefault();
      });
      input.parentElement.addEventListener("input", (event) => {
        if (event.target !== input) input.value = "";
        else if (naBox(input)) naBox(input).checked = false;
      });
      for (const anchor of input.parentElement.querySelectorAll("button.anchor")) {
        anchor.addEventListener("click", () => {
          input.value = anchor.value;
          input.dispatchEvent(new Event("input", { bubbles: true }));
          showGuide(scored().find((each) => valueOf(each) === null) ?? input);
        });
      }
      // Tab goes from number to number. N/A is reached with Alt+N.
      naBox(input)?.setAttribute("tabindex", "-1");
    }

    onInput(form, () => {
      [quietUntil, isConfirmed, question.hidden] = [0, false, true];
      update();
    });
    form.addEventListener("reset", () => setTimeout(update));
    form.addEventListener("submit", (event) => {
      // A scale of the experts' own may well start at 0.
      const isDoubtful = "weighted" in form.dataset && rules.length && finalScore() === 0 && !zeros().some((rule) => rule.disabled);
      if (!isDoubtful || isConfirmed) return;
      event.preventDefault();
      question.querySelector("b").textContent = zeros().map((rule) => rule.dataset.label).join(", ");
      question.hidden = false;
      question.querySelector("button").focus();
      quietUntil = performance.now() + PAUSE_MS;
    });
    question.addEventListener("click", ({ target }) => {
      if (target.tagName !== "BUTTON") return;
      [isConfirmed, question.hidden] = [target.value === "yes", true];
      if (isConfirmed) form.requestSubmit();
      else numbers[0]?.focus();
    });
    form.addEventListener("keydown", (event) => {
      const { key, target, altKey } = event;
      const isPlain = !event.ctrlKey && !event.metaKey && !altKey;
      const empty = zeros().length ? [] : scored().filter((input) => valueOf(input) === null);
      // `code` names the key itself, so the letters work in a Russian layout too.
      const shortcut = event.code === "KeyN" && numbers.includes(target) ? naBox(target) : form.querySelector(`[data-key="${event.code.replace("Key", "")}"]`);
      if (key === "Enter" && isPlain && target.tagName === "TEXTAREA") {
        return;
      } else if (key === "Enter" && (event.repeat || performance.now() < quietUntil)) {
        // Neither a key that is held down nor a double press does anything.
      } else if (key === "Enter" && !isPlain) {
        form.requestSubmit();
      } else if (key === "Enter" && numbers.includes(target) && empty.length) {
        (empty.find((input) => numbers.indexOf(input) > numbers.indexOf(target)) ?? empty[0]).focus();
      } else if (shortcut && altKey && !event.ctrlKey && target.tagName !== "TEXTAREA") {
        if (shortcut.type === "checkbox") shortcut.click();
        else shortcut.focus();
      } else if (isPlain && !event.repeat && items.includes(target) && event.code in TICKS) {
        const ticks = target.closest(".ticks");
        ticks.querySelector(`[value="${TICKS[event.code]}"]`).click();
        (ticks.closest("li").nextElementSibling?.querySelector("input") ?? ticks.querySelector(":checked")).focus();
      } else {
        return;
      }
      event.preventDefault();
    });
    window.addEventListener("pageshow", update);
    update();
    showGuide(numbers[0]);
  }

  function focusIn(form) {
    const first = form.querySelector(".verdicts, .component > input, .items input") ?? fieldsOf(form)[0];
    // On a tablet the keyboard would cover the work.
    if (!first?.matches("[inputmode]") || matchMedia("(pointer: fine)").matches) first?.focus({ preventScroll: true });
  }

  // One key presses a button, wherever the focus is but in a text. A key that is held down must not judge unread work.
  function pressByKey(event) {
    const { target, code } = event;
    const verdicts = document.querySelector(".verdicts");
    const isTyping = target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
    const leaves = event.key === "Escape" || (event.key === "Enter" && (event.ctrlKey || event.metaKey));
    const button = document.querySelector(`[data-press~="${code}"]`);
    if (verdicts && isTyping && leaves) verdicts.focus();
    else if (verdicts && event.altKey && code === "KeyC") verdicts.closest("form").elements.comment.focus();
    else if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    // While a verdict is on its way, "Undo" still stands for the one before it.
    else if (button && !button.closest("details:not([open])") && !document.querySelector("form[aria-busy]")) button.click();
    else return;
    event.preventDefault();
  }

  function scrollWork(event) {
    if (event.key !== "PageDown" && event.key !== "PageUp") return;
    window.scrollBy(0, (event.key === "PageUp" ? -0.85 : 0.85) * window.innerHeight);
    event.preventDefault();
  }

  // Words that are selected in the work go into the field, and whatever the field quotes is highlighted there.
  function markPassages(field) {
    const lines = () => field.value.split("\n").map((line) => line.trim()).filter(Boolean);
    function take() {
      const selection = getSelection();
      if (selection.isCollapsed) return;
      // A hand seldom stops at the edge of a word.
      const { startContainer, startOffset, endContainer, endOffset } = selection.getRangeAt(0);
      const before = startContainer.data?.slice(0, startOffset).match(/[\p{L}\p{N}]*$/u)[0] ?? "";
      const after = endContainer.data?.slice(endOffset).match(/^[\p{L}\p{N}]*/u)[0] ?? "";
      const text = selection.toString().replace(/^(?=[\p{L}\p{N}])/u, before).replace(/(?<=[\p{L}\p{N}])$/u, after).replace(/\s+/g, " ").trim();
      const isInWork = [selection.anchorNode, selection.focusNode].every((node) => (node?.closest ? node : node?.parentElement)?.closest(".work-pane, .delivered"));
      const touchesWork = text && [...document.querySelectorAll(".delivered")].some((each) => selection.containsNode(each, true));
      if (!isInWork || !touchesWork || field.closest("details:not([open])") || lines().some((line) => line.includes(text))) return;
      field.value = [...lines().filter((line) => !text.includes(line)), text].join("\n");
      field.dispatchEvent(new Event("input", { bubbles: true }));
    }
    const show = () => CSS.highlights?.set("invented", new Highlight(...rangesOf(lines())));
    document.addEventListener("pointerup", () => setTimeout(take));
    // A selection that was made by touch or with the keys is taken with the verdict.
    field.form.querySelector(".verdicts .fail").addEventListener("click", take);
    field.addEventListener("input", show);
    field.form.addEventListener("reset", () => setTimeout(show));
    window.addEventListener("pageshow", show);
  }

  document.querySelectorAll("form[data-draft]").forEach(keepDraft);
  document.querySelectorAll("form.scoresheet:not(.pass-fail)").forEach(enhanceScoresheet);
  document.querySelectorAll("form.scoresheet").forEach((form) => form.addEventListener("keydown", scrollWork));
  document.querySelectorAll("form.scoresheet[data-draft]").forEach(focusIn);
  document.querySelectorAll("details > form").forEach((form) => form.parentElement.addEventListener("toggle", ({ target }) => target.open && focusIn(form)));
  document.querySelectorAll("textarea[name=passages]").forEach(markPassages);
  document.addEventListener("keydown", pressByKey);
  document.querySelectorAll("form[data-draft]").forEach(sendInPlace);
  document.querySelectorAll("[data-has-draft]").forEach((badge) => (badge.hidden = !draftOf(badge.dataset.hasDraft)));

  document.querySelector("details#findings")?.addEventListener("toggle", async ({ target }) => {
    const link = target.querySelector("[data-findings] > a");
    if (!target.open || !link) return;
    const html = await fetch(link.href).then((response) => response.text(), () => "");
    const found = new DOMParser().parseFromString(html, "text/html").querySelector("[data-findings]");
    if (found) link.parentElement.replaceWith(found);
    const pane = target.closest("aside");
    pane?.scrollBy({ top: target.getBoundingClientRect().top - pane.getBoundingClientRect().top, behavior: "smooth" });
  });
})();
