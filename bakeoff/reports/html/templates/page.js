// The page reads without this. It unpacks a large run's trials, has their charts drawn, and makes an open one modal.
let opened = null; // the dialog of a case
let cameFromPage = false; // the history's previous entry is the page with nothing open
let openedBy = null; // the link that gets the focus back
let closing = false;
document.documentElement.classList.remove("no-script");

async function unpack(row) {
  const pack = document.getElementById(`case${row}`);
  if (!pack) return;
  const bytes = Uint8Array.from(atob(pack.textContent), (character) => character.charCodeAt(0));
  const html = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  if (pack.isConnected) pack.outerHTML = html;
}

async function followAddress(event) {
  const [address, id, row] = location.hash.match(/^#(t(\d+)-\d+)$/) ?? [];
  if (!opened) cameFromPage = Boolean(event);
  closing = false;
  if (id) await unpack(row);
  if (id && location.hash !== address) return;
  const trial = id && document.getElementById(id);
  const dialog = trial?.closest("dialog") ?? null;
  if (opened !== dialog) opened?.close();
  if (opened && !dialog) openedBy?.focus({ preventScroll: true });
  opened = dialog;
  if (!dialog) return;
  for (const each of dialog.querySelectorAll(".trial")) each.classList.toggle("open", each === trial);
  for (const link of dialog.querySelectorAll("nav a")) link.ariaCurrent = link.hash === address ? "true" : null;
  for (const holder of trial.querySelectorAll("[data-chart]")) {
    holder.replaceChildren(drawChart(JSON.parse(holder.dataset.chart)));
  }
  if (!dialog.open) dialog.showModal();
  const chosen = dialog.querySelector("nav [aria-current]") ?? dialog.querySelector("header a");
  chosen.focus();
  dialog.querySelector("article").scrollTop = 0;
}

// Closing takes the trial out of the history, so that Back does not reopen it.
function closeTrial() {
  if (closing) return;
  closing = true;
  if (cameFromPage) history.back();
  else location.replace("#closed");
}

function keepFocusInside(event) {
  const stops = [...opened.querySelectorAll("article :is(a, summary)")].filter((each) => each.offsetParent);
  const [edge, next] = event.shiftKey ? [stops[0], stops.at(-1)] : [stops.at(-1), stops[0]];
  const beforeAll = event.shiftKey && document.activeElement.matches("article");
  if (document.activeElement !== edge && !beforeAll) return;
  event.preventDefault();
  next.focus();
}

addEventListener("hashchange", followAddress);
addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey) return;
  if (!link.closest("dialog")) {
    openedBy = link;
    return;
  }
  event.preventDefault();
  if (link.hash === "#closed") closeTrial();
  else location.replace(link.hash);
});
// Escape, or a phone's back gesture, closes the dialog itself.
addEventListener("close", (event) => event.target === opened && !opened.open && closeTrial(), true);
addEventListener("keydown", (event) => event.key === "Tab" && opened?.open && keepFocusInside(event));
followAddress();
