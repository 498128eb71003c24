// A movement turn: tap ships, and then a zone on the chart. `plan.bound` has [ship, route] for each that sails.

const routeOf = (plan, ship) => plan.bound.find(([name]) => name === ship.name)?.[1];
const sameRoute = (one, other) => one.to === other.to && one.via === other.via;

function sailOrders(plan, choices) {
  const sail = [];
  for (const ship of choices.ships) {
    const route = routeOf(plan, ship);
    if (!route) continue;
    const line = sail.find((each) => sameRoute(each, route) && each.ships.length < choices.most_names);
    if (line) line.ships.push(ship.name);
    else sail.push({ to: route.to, ...(route.via && { via: route.via }), ships: [ship.name] });
  }
  return { ...(sail.length && { sail }), ...(plan.later && { u_boats_later: true }) };
}

/** A name outranks a class, which takes all of its ships that can go. */
function typedSailPlan(orders, view, choices) {
  onlyFields(orders, ["sail", ...(choices.u_boats_later ? ["u_boats_later"] : [])]);
  const bound = new Map();
  for (const byName of [true, false])
    for (const line of linesOf(orders.sail, ["ships", "to", "via"])) {
      const [to, via] = [placeId(line.to, view), line.via && placeId(line.via, view)];
      for (const word of listOf(line.ships).filter((each) => byName === !classWord(each))) {
        const ships = choices.ships.filter((ship) => isMeant(ship, [word]) && !bound.has(ship.name));
        if (byName && !ships.length) throw new Refusal(`${word} is not yours to send, or is sent twice.`);
        for (const ship of ships) {
          const routes = choices.routes[ship.routes].filter((route) => route.to === to);
          const route = routes.find((each) => each.via === via) ?? ((!via || !byName) && routes[0]);
          if (route) bound.set(ship.name, route);
          else if (byName)
            throw new Refusal(`The controls offer ${ship.name} no such way to ${placeName(to, choices)}.`);
        }
      }
    }
  return { bound: [...bound], chosen: [], ...(orders.u_boats_later === true && { later: true }) };
}

function sailingWarnings(plan, choices) {
  const about = (test, say) => {
    const ships = choices.ships.filter((ship) => test(ship, routeOf(plan, ship)));
    return ships.length ? [say(listing(ships.map((ship) => ship.name)))] : [];
  };
  const hopeless = choices.ships.filter((ship) => routeOf(plan, ship)?.via && !ship.passes);
  return [
    ...hopeless.map((ship) => `${ship.name} is too slow to pass her speed roll.`),
    ...about(
      (ship, route) => route && ship.forfeits_repair,
      (names) => `By sailing, these forfeit their repair: ${names}.`,
    ),
    ...about(
      (ship, route) => !route && ship.staying === "costs",
      (names) => `It will cost you points to leave ${names} in the neutral port.`,
    ),
    ...about(
      (ship, route) => !route && ship.staying === "lost",
      (names) => `Their port is closing, so you will lose these unless they sail: ${names}.`,
    ),
  ];
}

function station(place, ships, plan, choices) {
  const isChosen = (ship) => plan.chosen.includes(ship.name);
  const choose = (some, wish) =>
    (plan.chosen = [
      ...plan.chosen.filter((name) => !some.some((ship) => ship.name === name)),
      ...(wish ? some.map((ship) => ship.name) : []),
    ]);
  const several = (words, some) => toggle(words, some.every(isChosen), () => choose(some, !some.every(isChosen)));
  const counter = (ship) => {
    const route = routeOf(plan, ship);
    const notes = [
      ship.factors,
      route && `from ${withArticle(placeName(ship.place, choices))}`,
      route?.via && `via ${placeName(route.via, choices)}, ${ship.passes}%`,
      ship.leaves < 100 && `sails ${ship.leaves}% of the time`,
      ship.forfeits_repair && (route ? "forfeits repair" : "under repair"),
    ];
    const small = notes.filter(Boolean).map((words) => h("small", words));
    return toggle([ship.name, small], isChosen(ship), () => choose([ship], !isChosen(ship)));
  };
  const kinds = [...new Set(ships.map((ship) => ship.kind))];
  return group(
    place.name,
    hint(place.about),
    h(
      "p",
      ships.length
        ? `${counted(ships.length, "ship")}, with ${sum(ships.map((ship) => ship.attack))} attack factors`
        : place.sailed
          ? "No U-boats"
          : "No ships",
    ),
    h("div.desk-row.desk-ships", ships.map(counter)),
    ships.length > 1 &&
      h(
        "div.desk-row.desk-ships",
        several("All", ships),
        kinds.length > 1 &&
          kinds.map((kind) =>
            several(
              `All ${classWord(`${kind}s`)}`,
              ships.filter((ship) => ship.kind === kind),
            ),
          ),
      ),
  );
}

/** The chart, whose zones take the chosen ships. Those that cannot go there stay chosen. */
function destinations(plan, choices, boundFor) {
  const chosen = choices.ships.filter((ship) => plan.chosen.includes(ship.name));
  const routeTo = (ship, id) => choices.routes[ship.routes].find((route) => route.to === id);
  const send = (ships, id) => {
    const names = ships.map((ship) => ship.name);
    plan.bound = [
      ...plan.bound.filter(([name]) => !names.includes(name)),
      ...(id ? ships.map((ship) => [ship.name, routeTo(ship, id)]) : []),
    ];
    plan.chosen = plan.chosen.filter((name) => !names.includes(name));
  };
  const zones = choices.places
    .filter((place) => place.zone)
    .map((place) => {
      const able = chosen.filter((ship) => routeTo(ship, place.id));
      const chances = able.map((ship) => (routeTo(ship, place.id).via ? ship.passes : 100));
      const range = [...new Set([Math.min(...chances), Math.max(...chances)])].join("–");
      const offer = able.length < chosen.length ? `${able.length} of ${chosen.length}` : `${range}%`;
      const present = `${boundFor(place).length + place.sailed}${place.enemy ? ` v ${place.enemy}` : ""}`;
      const drawn = choices.chart.zones.find(({ id }) => id === place.id);
      const go = able.length ? () => send(able, place.id) : null;
      return { place, drawn, go, words: go ? offer : present };
    });
  const { width, height, coast } = choices.chart;
  const charted = zones.filter(({ drawn }) => drawn);
  const plate = ({ place, drawn, go, words }) => {
    const onkeydown = (event) => [" ", "Enter"].includes(event.key) && (event.preventDefault(), go?.());
    return el(
      "g",
      {
        role: "button",
        tabindex: 0,
        "aria-label": place.name,
        "aria-disabled": String(!go),
        transform: `translate(${drawn.plate.join(" ")})`,
        onclick: go,
        onkeydown,
      },
      el("rect", { x: -172, y: -78, width: 344, height: 156, rx: 16 }),
      el("text", { y: -12 }, place.name),
      el("text", { y: 48 }, words),
    );
  };
  return el(
    "div.desk-atlantic",
    { role: "group", "aria-label": "Destinations" },
    el(
      "svg",
      { viewBox: `0 0 ${width} ${height}` },
      el(
        "svg",
        { width, height },
        el("path.desk-water", { d: `M0 0H${width}V${height}H0z` }),
        charted.map(({ drawn, go }) => el("polygon", { points: drawn.outline, onclick: go })),
        el("path.desk-land", { d: coast }),
      ),
      charted.map(plate),
    ),
    h(
      "div.desk-ships",
      zones.map(({ place, drawn, go, words }) => !drawn && go && button([place.name, h("small", words)], go)),
    ),
    chosen.length
      ? row(
          h("b", `Tap a zone for ${chosen.length === 1 ? chosen[0].name : counted(chosen.length, "ship")}`),
          button("Stay put", () => send(chosen, null)),
          button("Cancel", () => (plan.chosen = [])),
        )
      : row(h("span", "Tap ships to choose them, and then a zone. A zone shows how many you have sent.")),
  );
}

function movementPanel(plan, choices) {
  const at = (place) => choices.ships.filter((ship) => (routeOf(plan, ship)?.to ?? ship.place) === place.id);
  const places = choices.places.filter((place) => place.zone || at(place).length > 0);
  return h(
    "div",
    hint(
      "The desk starts from your last sailing orders, or from the usual opening. " +
        "A second zone takes a speed roll, which a ship may fail.",
    ),
    h(
      "div",
      choices.advice.map((words) => hint(words)),
    ),
    h(
      "div.desk-sailing",
      destinations(plan, choices, at),
      h(
        "div",
        places.map((place) => station(place, at(place), plan, choices)),
      ),
    ),
    choices.u_boats_later &&
      checkbox("See my speed rolls before I place the U-boats (one more turn)", plan.later ?? false, (wish) =>
        put(plan, "later", wish || undefined),
      ),
  );
}
