// Places a graph's nodes and edges. Only this file imports dagre, so it is loaded on demand.

import { type EdgeLabel, Graph, layout, type NodeLabel, type Point } from "@dagrejs/dagre";

export interface Size {
  width: number;
  height: number;
}

export interface Placed extends Size {
  /** The middle of each node. */
  nodes: Point[];
  edges: Point[][];
}

export function place(nodes: Size[], edges: [from: number, to: number][]): Placed {
  const graph = new Graph<object, NodeLabel, EdgeLabel>({ multigraph: true });
  const whole = { nodesep: 14, edgesep: 8, ranksep: 24, marginx: 12, marginy: 12 };
  graph.setGraph(whole);
  nodes.forEach((size, index) => graph.setNode(`${index}`, { ...size }));
  const routes = edges.map(([from, to], index) => {
    const route: EdgeLabel = {};
    graph.setEdge(`${from}`, `${to}`, route, `${index}`);
    return route;
  });
  layout(graph);
  const { width, height } = graph.graph() as Size;
  return {
    width,
    height,
    nodes: nodes.map((_, index) => graph.node(`${index}`) as Point),
    edges: routes.map((route) => route.points ?? []),
  };
}
