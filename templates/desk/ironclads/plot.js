// The plotting chart: the waters, the ships, their written moves, and what their standing orders intend.

const TAG_ROOM = 16;
const TAG_SIDES = [-8, 8, 16, -12, 12, -4, 4, 0]; // points off her bow, the best first

/** Shapes in sea coordinates, for one frame. */
function penFor({ scale, toPlot }, choices) {
  const points = (list) => list.map(toPlot).join(" ");
  const placed = (at, heading) => `translate(${toPlot(at)}) rotate(${heading * 11.25})`;
  const size = Math.min(Math.max((scale * choices.cable) / 8, 0.55), 1.1).toFixed(2);
  return {
    line: (kind, list) => el(`polyline${kind}`, { points: points(list) }),
    area: (kind, list) => el(`polygon${kind}`, { points: points(list) }),
    ring: (kind, at, r) => el(`circle${kind}`, { cx: toPlot(at)[0], cy: toPlot(at)[1], r }),
    arrow: (at, heading) => el("path.desk-arrow", { d: "M-5 8L0 0L5 8", transform: placed(at, heading) }),
    hull: ({ at, heading, name }) =>
      el(
        "path.desk-hull",
        { d: "M0-9L4-2V7H-4V-2Z", transform: `${placed(at, heading)} scale(${size})` },
        h("title", name),
      ),
  };
}

/** The points that her standing order aims at, in turn. A course is drawn as long as one turn's run. */
function intendedWay(each, table) {
  const { choices } = table;
  const { end, intent, legs } = each;
  const steer = intent.steer ?? {};
  const way = [end.at, ...(steer.via ?? []).map((point) => fromCables(point, choices))];
  const enemy = steer.close ?? steer.torpedo;
  const mark = enemy
    ? quarry(enemy, each, table, Boolean(steer.torpedo))
    : steer.follow && findNamed(steer.follow, table.friends);
  if (steer.go_to) return [...way, fromCables(steer.go_to, choices)];
  if (mark) {
    const from = way.at(-1);
    const short =
      steer.torpedo && tubesOf(each).length ? launchingRange(each, choices) : (steer.range ?? 0) * choices.cable;
    const share = 1 - short / (rangeBetween(from, mark.at) || 1);
    return [...way, from.map((start, axis) => start + (mark.at[axis] - start) * share)];
  }
  if (way.length > 1 && steer.course === undefined) return way;
  const run = (Math.min(intent.speed ?? end.speed, intent.best) * choices.cable * (3 - legs.length)) / 3;
  return [...way, ahead(way.at(-1), steer.course ?? end.heading, Math.max(run, 3 * choices.cable), choices)];
}

function intentMark(each, table, pen) {
  const { ship, end, intent, division } = each;
  const isSteered = ["leads", "alone"].includes(intent.role) && (intent.steer || division);
  if (!isSteered || ship.helpless || intent.circles || end.fate) return null;
  const way = intendedWay(each, table);
  return h(
    "g",
    pen.line(".desk-aim", way),
    pen.arrow(way.at(-1), bearingTo(...way.slice(-2))),
    way.slice(1, -1).map((point) => pen.ring("", point, 3)),
  );
}

/** Each edge by which a side escapes. One that is off the plot is still named, on its side of it. */
function escapeMarks({ view, map }, { toPlot }, pen) {
  const mark = ({ id, name, escape }) => {
    const { points } = edgesOf(map).find((edge) => edge.name === escape);
    const [x, y] = toPlot(points[0]);
    const inward = ["north", "west"].includes(escape) ? 16 : -8;
    const within = (value, most) => Math.min(Math.max(value + inward, 16), most - 8);
    const across = ["north", "south"].includes(escape);
    const at = across ? [PLOT.width / 2, within(y, PLOT.height)] : [within(x, PLOT.width), PLOT.height / 2];
    const words = `${id === view.side ? "You escape" : `${name} escapes`} by the ${escape} edge`;
    return h(
      `g.${id === view.side ? "desk-winning" : "desk-theirs"}`,
      pen.line(".desk-escape", points),
      el("text.desk-small", { transform: `translate(${at}) rotate(${across ? 0 : -90})` }, words),
    );
  };
  return h("g", view.sides.filter((side) => side.escape).map(mark));
}

function waters(table, frame, pen) {
  const { map } = table;
  const [west, east] = edgesOf(map);
  return h(
    "g",
    pen.area(".desk-edge", [...west.points, ...east.points.toReversed()]),
    map.shoals.map((area) => pen.area(".desk-shoal", area.points)),
    map.land.map((area) => pen.area(".desk-land", area.points)),
    escapeMarks(table, frame, pen),
  );
}

/** A pin for each hull, and one for her label in a clear spot beside it. That has a `leader` if it might mislead. */
function pinsOf({ fleet, choices }, { scale, toPlot }) {
  const ships = [
    ...fleet.map(({ ship, number }) => ({ ...ship.state, name: ship.name, ours: true, label: number })),
    ...choices.enemies.map((each, index) => ({ ...each, label: letterOf(index) + (each.in_sight ? "" : "?") })),
  ].filter(({ at }) => isOnPlot(toPlot(at), 0));
  const hulls = ships.map(({ name, ours, at }) => ({ name, ours, spot: toPlot(at) }));
  const pins = [...hulls];
  for (const { name, ours, at, heading, label } of ships) {
    const gap = (spot) => rangeBetween(spot, toPlot(at));
    const isStray = (spot) => hulls.some((each) => each.name !== name && rangeBetween(spot, each.spot) < gap(spot) + 2);
    const crowding = (spot) => sum(pins.map((pin) => Math.max(0, TAG_ROOM - 3 - rangeBetween(spot, pin.spot))));
    const cost = (spot) => 4 * crowding(spot) + 3 * isStray(spot) + Math.round(gap(spot) / TAG_ROOM);
    const [spot] = [1, 2]
      .flatMap((far) => TAG_SIDES.map((side) => toPlot(ahead(at, heading + side, (far * TAG_ROOM) / scale, choices))))
      .filter((each) => isOnPlot(each, TAG_ROOM / 2))
      .sort((one, other) => cost(one) - cost(other));
    const leader = spot && (isStray(spot) || gap(spot) > 1.5 * TAG_ROOM) && toPlot(at);
    if (spot) pins.push({ name, ours, spot, label, leader });
  }
  return pins;
}

function scaleBar(scale, choices) {
  const bar = [1, 2, 5, 10, 20, 50, 100, 500, 5000].findLast((cables) => cables * choices.cable * scale < 110) ?? 1;
  const [right, y] = [10 + bar * choices.cable * scale, PLOT.height - 7];
  return [
    el("polyline", { points: `10,${y - 5} 10,${y} ${right},${y} ${right},${y - 5}` }),
    el("text.desk-scale.desk-small", { x: 10, y: y - 10 }, counted(bar, "cable")),
    el("text.desk-small", { x: PLOT.width - 18, y: 18 }, "N↑"),
  ];
}

function plot(table) {
  const { plan, choices, fleet, unit } = table;
  const frame = frameFor(table);
  const [pen, pins] = [penFor(frame, choices), pinsOf(table, frame)];
  const tag = (name) =>
    pins
      .filter((pin) => pin.label && pin.name === name)
      .flatMap(({ spot: [x, y], label, leader }) => [
        leader && el("polyline.desk-leader", { points: `${leader} ${x},${y}` }),
        el("text", { x, y: y + 5 }, label),
      ]);
  const own = (each) => {
    const { state, name } = each.ship;
    const known = [state, ...each.legs.filter((leg) => !leg.helm.open).map((leg) => leg.to)].map(({ at }) => at);
    const isChosen = unit.members.includes(each);
    const salvoes = isChosen ? salvoesOf(planOfMove(each), each, table) : [];
    const fired = choices.enemies.filter((enemy) => salvoes.some(({ target }) => target === enemy.name));
    return h(
      `g.desk-ours${isChosen ? "" : ".desk-faint"}`,
      h(
        "g",
        fired.map((enemy) => pen.line(".desk-fire", [each.end.at, enemy.at])),
      ),
      pen.line("", known),
      pen.line(".desk-held", [known.at(-1), each.end.at, ...each.held.map((held) => held.at)]),
      intentMark(each, table, pen),
      h(
        "g",
        each.legs.map((leg) => pen.ring(".desk-step", leg.to.at, 3)),
      ),
      pen.hull({ ...state, name }),
      h("g", tag(name)),
      pen.ring(".desk-touch", state.at, TAP_REACH),
    );
  };
  const targets = unit.members.flatMap((each) =>
    each.intent.fire[0]?.at.slice(0, 1).map((name) => marksOf(name, each, table)[0]),
  );
  const enemy = (each) => {
    const speed = each.in_sight && findNamed(each.name, table.view.contacts).speed;
    return h(
      `g.desk-theirs${each.in_sight ? "" : ".desk-faint"}`,
      speed > 0 &&
        pen.line(".desk-way", [
          each.at,
          ahead(each.at, each.heading, (speed * choices.cable * choices.moves) / 3, choices),
        ]),
      pen.hull(each),
      h("g", tag(each.name)),
      targets.includes(each) && pen.ring("", each.at, 10),
    );
  };
  const track = ({ ship, points, heading, text }) =>
    h(
      unit.members.some((each) => each.ship.name === ship) ? "g" : "g.desk-faint",
      pen.line("", points),
      pen.hull({ at: points.at(-1), heading, name: text }),
    );
  const reaches = new Set(unit.guide.mounts.map(({ bands }) => bands.at(-1).range));
  const allies = choices.friends.filter((friend) => !fleet.some((each) => each.ship.name === friend.name));
  return h(
    "div.desk-plot",
    el(
      "svg",
      {
        viewBox: `0 0 ${PLOT.width} ${PLOT.height}`,
        role: "application",
        tabindex: 0,
        "aria-label": `Chart. The arrow keys change the course and speed of ${unit.name}`,
        ...pointing(table, pins, frame.toSea),
      },
      waters(table, frame, pen),
      h(
        "g.desk-ours",
        [...reaches].map((reach) => pen.ring(".desk-reach", unit.guide.end.at, reach * frame.scale)),
      ),
      h("g.desk-ours.desk-faint", allies.map(pen.hull)),
      h("g", choices.enemies.map(enemy)),
      h("g.desk-tracks", (table.forecast ?? []).map(track)),
      h("g", fleet.map(own)),
      scaleBar(frame.scale, choices),
    ),
    row(
      ZOOMS.map(([zoom, words]) => toggle(words, plan.zoom === zoom, () => (plan.zoom = zoom))),
      plan.placing === "via" ? button("Done", () => (plan.placing = null), { class: "desk-main" }) : undoButton(plan),
    ),
  );
}
