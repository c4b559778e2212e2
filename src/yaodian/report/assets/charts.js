// Charts. Chart.js paints labels and tooltips on a canvas, where markup means nothing.

import "./vendor/chart.min.js";
import { html, svg } from "./dom.js";

export const PALETTE = [
  "#27537a",
  "#d9a441",
  "#4f9488",
  "#8a6a9e",
  "#8fb3cf",
  "#9c7b5b",
  "#a3ad6b",
];
export const ACCENT = "#bd3a2b";
export const NEUTRAL = "#cbc6bb";

Object.assign(Chart.defaults, { animation: false, maintainAspectRatio: false, color: "#6a665e" });
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Chart.defaults.plugins.legend.display = false;

function framed(selector, description, settings) {
  const canvas = html("canvas", { role: "img", "aria-label": description });
  const frame = html(`div.chart${selector}`, canvas);
  // A chart takes its size from the page, so it waits until its frame has been put there.
  queueMicrotask(() => {
    for (const chart of Object.values(Chart.instances)) {
      if (!chart.canvas.isConnected) chart.destroy();
    }
    if (canvas.isConnected) new Chart(canvas, settings);
  });
  return frame;
}

// `layers` are {label, data, backgroundColor}. `onpick` gets the number of the clicked column.
export function stackedColumns(description, labels, layers, { heading, onpick }) {
  return framed(".columns", description, {
    type: "bar",
    data: { labels, datasets: layers },
    options: {
      interaction: { mode: "index", intersect: false },
      datasets: { bar: { categoryPercentage: 0.86, barPercentage: 0.94, maxBarThickness: 64 } },
      onClick: (_, bars) => bars.length && onpick(bars[0].index),
      scales: {
        x: {
          stacked: true,
          grid: { display: false },
          ticks: { maxRotation: 0, autoSkipPadding: 24 },
        },
        y: {
          stacked: true,
          border: { display: false },
          grid: { color: "#eeeae2", drawTicks: false },
          ticks: { precision: 0, maxTicksLimit: 5, padding: 8 },
        },
      },
      plugins: {
        tooltip: {
          filter: (bar) => bar.raw > 0,
          callbacks: { title: (bars) => (bars.length ? heading(bars[0].dataIndex) : "") },
        },
      },
    },
  });
}

export function ring(description, labels, data, backgroundColor) {
  return framed(".ring", description, {
    type: "doughnut",
    data: { labels, datasets: [{ data, backgroundColor, borderWidth: 2 }] },
    options: { cutout: "70%" },
  });
}

// A row's own small chart. Columns from `stressFrom` on stand out.
export function sparkline(values, stressFrom = Infinity) {
  const tallest = Math.max(1, ...values);
  const columns = values.map((value, at) => {
    const height = value ? 3 + (17 * value) / tallest : 1;
    const kind = !value ? ".nil" : at >= stressFrom ? ".stressed" : "";
    return svg(`rect${kind}`, { x: at + 0.1, y: 20 - height, width: 0.8, height });
  });
  const box = {
    viewBox: `0 0 ${values.length} 20`,
    preserveAspectRatio: "none",
    "aria-hidden": true,
  };
  return svg("svg.sparkline", box, columns);
}
