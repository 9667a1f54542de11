// The page reads without this. It unpacks a large run's trials, has their charts drawn, and lets the keyboard close one.
let opened = null;

async function unpack(row) {
  const pack = document.getElementById(`case${row}`);
  if (!pack) return;
  const bytes = Uint8Array.from(atob(pack.textContent), (character) => character.charCodeAt(0));
  const html = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  if (pack.isConnected) pack.outerHTML = html;
}

async function followAddress() {
  const [, id, row] = location.hash.match(/^#(t(\d+)-\d+)$/) ?? [];
  if (opened) {
    opened.classList.remove("open");
    document.querySelector(`a[href="#${opened.id}"]`).focus({ preventScroll: true });
    opened = null;
  }
  if (!id) return;
  await unpack(row);
  if (location.hash !== `#${id}`) return;
  // :target misses an element that was unpacked after the address changed.
  opened = document.getElementById(id);
  opened?.classList.add("open");
  opened?.querySelector("header a").focus();
  for (const holder of opened?.querySelectorAll("[data-chart]") ?? []) {
    holder.replaceChildren(drawChart(JSON.parse(holder.dataset.chart)));
  }
}

addEventListener("hashchange", followAddress);
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && opened) location.hash = "closed";
});
followAddress();
