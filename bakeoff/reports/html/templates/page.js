// The page reads without this. It unpacks a large run's trials, draws the charts that are not drawn already,
// and lets the keyboard close a trial.
"use strict";
const theme = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);
let opened = null;

async function unpack(row) {
  const pack = document.getElementById(`case${row}`);
  if (!pack) return;
  const bytes = Uint8Array.from(atob(pack.textContent), (character) => character.charCodeAt(0));
  const html = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  if (pack.isConnected) pack.outerHTML = html;
}

function drawCharts(holder) {
  const [type, labels, panels] = JSON.parse(holder.dataset.chart);
  delete holder.dataset.chart;
  Chart.defaults.color = theme("muted");
  Chart.defaults.borderColor = theme("line");
  for (const [title, series] of panels) {
    const datasets = series.map(([label, data, wrong], number) => {
      const colour = theme(`series-${number + 1}`);
      const marked = (yes, no) => ({ dataIndex }) => (wrong.includes(dataIndex) ? yes : no);
      const fill = marked(theme("bad"), colour);
      return { label, data, borderColor: colour, backgroundColor: fill, pointBorderColor: fill, pointRadius: marked(7, 3) };
    });
    const frame = holder.appendChild(document.createElement("div"));
    frame.className = "plot";
    new Chart(frame.appendChild(document.createElement("canvas")), {
      type,
      data: { labels, datasets },
      options: {
        animation: false,
        maintainAspectRatio: false,
        scales: { x: { grid: { display: false } }, y: { ticks: { maxTicksLimit: 5 } } },
        plugins: { legend: { display: series.length > 1 }, title: { display: !!title, text: title, align: "start" } },
      },
    });
  }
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
  opened?.querySelectorAll("[data-chart]").forEach(drawCharts);
}

addEventListener("hashchange", followAddress);
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && opened) location.hash = "closed";
});
followAddress();
