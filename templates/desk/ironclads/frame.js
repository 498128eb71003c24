// What part of the sea the chart shows. It goes by where ships are, so that it holds still while orders are tried.

const PLOT = { width: 400, height: 340, margin: 26 };
const CLOSE_ACTION = 15; // cables. The ships are then crowded, and get more of the chart
const ZOOMS = [
  ["ship", "Close up"],
  ["battle", "The battle"],
  ["map", "Whole map"],
];

const isOnPlot = ([x, y], inset) => Math.min(x, y, PLOT.width - x, PLOT.height - y) >= inset;

/** The scale, and the conversions, of a plot that holds these points and is at least `least` across. */
function frameAround(points, least) {
  const [[west, east], [south, north]] = [0, 1].map((axis) =>
    [Math.min, Math.max].map((end) => end(...points.map((point) => point[axis]))),
  );
  const scale = Math.min(
    (PLOT.width - 2 * PLOT.margin) / Math.max(east - west, least),
    (PLOT.height - 2 * PLOT.margin) / Math.max(north - south, least),
  );
  const [x0, y0] = [(west + east) / 2, (south + north) / 2];
  return {
    scale,
    toPlot: ([x, y]) =>
      [PLOT.width / 2 + (x - x0) * scale, PLOT.height / 2 - (y - y0) * scale].map((each) => Math.round(each * 10) / 10),
    toSea: ([x, y]) => [x0 + (x - PLOT.width / 2) / scale, y0 - (y - PLOT.height / 2) / scale],
  };
}

function frameFor({ plan, map, choices, fleet, unit }) {
  if (plan.zoom === "map")
    return frameAround(
      edgesOf(map).flatMap((edge) => edge.points),
      choices.cable,
    );
  const around = ({ ship: { state } }, room) =>
    [0, 8, 16, 24].map((heading) => ahead(state.at, heading, room, choices));
  const placesOf = (ships) => ships.map(({ at }) => at);
  const isInCloseAction = ({ ship }) =>
    inSight(choices).some(({ at }) => rangeBetween(at, ship.state.at) < CLOSE_ACTION * choices.cable);
  if (plan.zoom === "battle") {
    const seen = inSight(choices).length ? inSight(choices) : choices.enemies;
    const room = (fleet.some(isInCloseAction) ? 5 : seen.length ? 10 : 30) * choices.cable;
    return frameAround([...fleet.flatMap((each) => around(each, room)), ...placesOf(seen)], room);
  }
  // All that she could reach, in close action in one move, and the nearest enemy, if near.
  const { state, handling } = unit.guide.ship;
  const { run } = choices.handling[handling].at(-1);
  const [move, turn] = [Math.max(run, 3 * choices.cable), Math.max(run * choices.moves, 4 * choices.cable)];
  const room = isInCloseAction(unit.guide) ? move : turn;
  const near = nearestFirst(choices.enemies, state.at).filter(({ at }) => rangeBetween(state.at, at) < 4 * turn);
  const reach = [-8, 0, 8].map((side) => ahead(state.at, state.heading + side, room, choices));
  return frameAround([...reach, ...unit.members.map(({ ship }) => ship.state.at), ...placesOf(near.slice(0, 1))], room);
}
