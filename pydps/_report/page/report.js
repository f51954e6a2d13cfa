"use strict";

// How far from a buffer, in pixels, the pointer still means it: most are too small to hit.
const REACH = 8;
const MARGIN = 8;
const tip = document.getElementById("tip");
let described = null;

function row(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function describe(buffer) {
  described?.removeAttribute("aria-describedby");
  described = buffer;
  tip.hidden = !buffer;
  if (!buffer) return;
  buffer.setAttribute("aria-describedby", tip.id);
  const { extent, position, line } = buffer.dataset;
  tip.replaceChildren(
    row("b", buffer.getAttribute("aria-label")),
    row("div", extent),
    row("div", position, "muted"),
    row("code", line),
  );
  placeTip(buffer.getBoundingClientRect());
}

function placeTip(box) {
  const { clientWidth, clientHeight } = document.documentElement;
  const within = (at, size, room) => Math.max(MARGIN, Math.min(at, room - size - MARGIN));
  const above = box.top - tip.offsetHeight - MARGIN;
  const top = above >= MARGIN ? above : box.bottom + MARGIN;
  tip.style.left = `${within(box.left, tip.offsetWidth, clientWidth)}px`;
  tip.style.top = `${within(top, tip.offsetHeight, clientHeight)}px`;
}

function pointedAt(buffers, { target, clientX: x, clientY: y }) {
  if (target.matches(".buffer")) return target;
  let nearest = null;
  let least = REACH;
  for (const buffer of buffers) {
    const { left, right, top, bottom } = buffer.getBoundingClientRect();
    const distance = Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
    if (distance < least) [nearest, least] = [buffer, distance];
  }
  return nearest;
}

function focusedBuffer() {
  return document.activeElement?.closest(".buffer") ?? null;
}

function enableTips(area) {
  const buffers = [...area.querySelectorAll(".buffer")];
  // One tab stop for the whole plot, so that Tab gets past a thousand buffers.
  let tabStop = buffers[0];
  area.addEventListener("pointermove", (event) => describe(pointedAt(buffers, event)));
  area.addEventListener("pointerleave", () => describe(focusedBuffer()));
  area.addEventListener("click", (event) => pointedAt(buffers, event)?.focus());
  area.addEventListener("focusout", () => describe(null));
  area.addEventListener("focusin", ({ target }) => {
    tabStop.tabIndex = -1;
    tabStop = target;
    tabStop.tabIndex = 0;
    describe(target);
  });
  area.addEventListener("keydown", (event) => {
    const at = buffers.indexOf(event.target);
    const moves = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: buffers.length - 1 };
    if (!(event.key in moves) || event.altKey || event.metaKey) return;
    event.preventDefault();
    buffers[moves[event.key]]?.focus();
  });
}

function enableZoom(figure) {
  const scroller = figure.querySelector(".scroller");
  const buttons = figure.querySelectorAll(".zoom button");
  for (const button of buttons) {
    button.addEventListener("click", () => {
      const middle = (scroller.scrollLeft + scroller.clientWidth / 2) / scroller.scrollWidth;
      figure.querySelector(".zoomed").style.width = `${100 * button.value}%`;
      for (const other of buttons) other.setAttribute("aria-pressed", other === button);
      for (const axis of figure.querySelectorAll(".x")) {
        axis.hidden = axis.dataset.zoom !== button.value;
      }
      scroller.scrollLeft = middle * scroller.scrollWidth - scroller.clientWidth / 2;
    });
  }
}

for (const figure of document.querySelectorAll(".workspace")) {
  enableTips(figure.querySelector(".area"));
  enableZoom(figure);
}
addEventListener("keydown", ({ key }) => key === "Escape" && describe(null));
// Focus scrolls a buffer into view, and its tip has to follow.
addEventListener("scroll", () => describe(described === focusedBuffer() ? described : null), true);
