// LTWPR's best words, and the weighted edges between them.

import "./vendor/d3-force.min.js";
import { html, svg } from "../../report/assets/dom.js";

const LAYOUT_STEPS = 300;
const LONGEST_LABEL = 16;
const NARROW_SCREEN = 640;

function graphOf(keywords) {
  const nodes = keywords.map((keyword) => ({
    keyword,
    radius: 5 + 19 * Math.sqrt(keyword.score / keywords[0].score),
  }));
  const places = new Map(keywords.map((keyword, at) => [keyword.text, at]));
  const links = keywords.flatMap((keyword, source) =>
    keyword.evidence.neighbours
      .map(({ text, weight }) => ({ source, target: places.get(text), weight }))
      .filter(({ target }) => target > source),
  );
  return { nodes, links };
}

// Settles the nodes at once, wide or tall to suit the screen, and gives the box that holds them.
function arrange(nodes, links) {
  const [pullX, pullY] = innerWidth > NARROW_SCREEN ? [0.05, 0.16] : [0.3, 0.12];
  const simulation = d3
    .forceSimulation(nodes)
    .force("link", d3.forceLink(links).distance(60).strength(0.7))
    .force("apart", d3.forceManyBody().strength(-300))
    .force("x", d3.forceX().strength(pullX))
    .force("y", d3.forceY().strength(pullY))
    .stop()
    .tick(LAYOUT_STEPS);
  // Room for the labels comes last: nodes that cannot pass each other stay tangled.
  const room = d3.forceCollide((node) => node.radius + 24).iterations(2);
  simulation.force("room", room).alpha(0.2).tick(LAYOUT_STEPS);
  const reach = (axis, margin) => {
    const values = nodes.map((node) => node[axis]);
    return [
      Math.min(0, ...values) - margin,
      Math.max(0, ...values) - Math.min(0, ...values) + 2 * margin,
    ];
  };
  const [[left, width], [top, height]] = [reach("x", 60), reach("y", 46)];
  return { viewBox: `${left} ${top} ${width} ${height}`, width };
}

// A straight edge that passed behind a third word would look like two edges.
function arc(from, to) {
  const radius = 1.4 * Math.hypot(to.x - from.x, to.y - from.y);
  return `M ${from.x} ${from.y} A ${radius} ${radius} 0 0 1 ${to.x} ${to.y}`;
}

export function wordGraph(keywords, onpick) {
  const { nodes, links } = graphOf(keywords);
  const box = arrange(nodes, links);
  const heaviest = Math.max(...links.map((link) => link.weight));
  const lines = links.map(({ source, target, weight }) =>
    svg("path", { d: arc(source, target), "stroke-width": 0.8 + (4 * weight) / heaviest }),
  );
  const dots = nodes.map(({ keyword, radius, x, y }) => {
    const onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      onpick(keyword);
    };
    const label =
      keyword.text.length > LONGEST_LABEL
        ? `${keyword.text.slice(0, LONGEST_LABEL)}…`
        : keyword.text;
    return svg(
      "g",
      {
        transform: `translate(${x} ${y})`,
        tabindex: 0,
        role: "button",
        "aria-label": keyword.text,
        onclick: () => onpick(keyword),
        onkeydown,
      },
      svg("title", keyword.text),
      svg("circle", { r: radius }),
      svg("text", { y: radius + 15 }, label),
    );
  });
  function stress(text) {
    const isChosen = (node) => node.keyword.text === text;
    links.forEach(({ source, target }, at) =>
      lines[at].classList.toggle("stressed", isChosen(source) || isChosen(target)),
    );
    nodes.forEach((node, at) => dots[at].classList.toggle("stressed", isChosen(node)));
  }
  return { element: html("div.word-graph", svg("svg", box, lines, dots)), stress };
}
