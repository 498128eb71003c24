// What the ships will do under a set of orders, in sentences, and what the player may regret in them.

const FORMATIONS = {
  "line-ahead": "Line ahead",
  "line-abreast": "Line abreast",
  "quarter-port": "Port quarter line",
  "quarter-starboard": "Starboard quarter line",
};
const TURNS = { "in-succession": "Turn in succession", together: "Turn together" };
const TARGET_WORDS = new Map([
  ["nearest", "the nearest"],
  ["opposite", "the opposite number"],
  ["leader", "the enemy's leader"],
  ["rearmost", "the enemy's rearmost"],
]);
const RAM_REACH = 5; // cables

const pointInWords = (point) => `[${point.join(", ")}]`;
const targetInWords = (name, view) => findNamed(name, view.contacts)?.name ?? TARGET_WORDS.get(nameKey(name)) ?? name;

function targetsInWords(names, view) {
  const targets = names.map((name) => targetInWords(name, view));
  if (targets.length < 3) return targets.join(", or else ") || "nobody";
  return `${targets.slice(0, -1).join(", ")} or ${targets.at(-1)}, in that order`;
}

function aimInWords(steer, view, choices) {
  const range = counted(steer.range, "cable");
  if (steer.course !== undefined) return `steer ${choices.compass[steer.course].name} (${steer.course})`;
  if (steer.go_to) {
    const edge = edgeCrossed(steer.go_to, view, choices);
    return `make for ${pointInWords(steer.go_to)}${edge ? ", off the map" : " and stop there"}`;
  }
  if (steer.follow) return `follow ${findNamed(steer.follow, view.ships)?.name ?? steer.follow}`;
  if (steer.torpedo)
    return `run in on ${targetInWords(steer.torpedo, view)}, launch torpedoes${steer.range ? ` at ${range}` : ""} and turn away`;
  if (!steer.close) return "hold the course";
  const target = targetInWords(steer.close, view);
  return steer.range ? `close ${target} to ${range}` : `run down ${target}`;
}

function steeringInWords({ steer, speed, best, circles }, view, choices) {
  if (circles) return `Keep circling, ${Math.abs(circles)} to ${hand(circles)}.`;
  const { via, keep_away, follow } = steer ?? {};
  const parts = [
    `${via ? `pass ${listing(via.map(pointInWords))}, then ` : ""}${aimInWords(steer ?? {}, view, choices)}`,
  ];
  if (speed !== undefined) parts.push(`at ${follow ? "up to " : ""}${counted(Math.min(speed, best), "knot")}`);
  if (speed > best) parts.push(`for ${speed} cannot be kept`);
  if (keep_away) parts.push(`keeping ${counted(keep_away, "cable")} from the enemy`);
  return `${capital(parts.join(", "))}.`;
}

/** Whether a line of fire that names no weapon spends her torpedoes. A torpedo run keeps them for its own target. */
const spendsTubes = (ship, intent) => ship.kinds.includes("torpedoes") && !intent.steer?.torpedo;

function fireInWords(plan, view, withTubes) {
  const weapon = (name) => view.weapons.find(({ code }) => nameKey(code) === nameKey(name))?.name ?? name;
  const line = ({ at, weapons, mounts, within }) =>
    [
      "Fire",
      weapons ? listing(weapons.map(weapon)) : withTubes && !mounts && "everything, torpedoes too,",
      mounts && `from ${mounts.length > 1 ? "mounts" : "mount"} ${listing(mounts.map(String))}`,
      `at ${targetsInWords(at, view)}${within === undefined ? "" : `, within ${counted(within, "cable")}`}.`,
    ]
      .filter(Boolean)
      .join(" ");
  return plan.map(line).join(" ") || "Hold fire.";
}

const ramInWords = (ram, view) => `Ram ${targetsInWords(ram, view)}.`;

function shapeInWords({ formation, distance, turn }) {
  return `${FORMATIONS[formation]}, ${counted(distance, "cable")} apart. ${TURNS[turn]}.`;
}

/** With a `division`, only that in which she differs from it. */
function shipInWords(ship, intent, division, view, choices) {
  const { role, moves, fire, ram } = intent;
  const inLine = division && ["leads", "keeps station"].includes(role);
  const differs = (part) => !division || !alike(intent[part], ofHerDivision(part, ship.name, division, view));
  const steering = () => {
    if (ship.helpless) return ship.helpless;
    if (inLine && !intent.circles) return role === "leads" && division.ships[0] !== ship.name && "She leads.";
    if (role === "hauls out" && !intent.circles) return "She cannot keep up, and hauls out of the line.";
    return `${division ? "Out of the line. " : ""}${steeringInWords(intent, view, choices)}`;
  };
  return [
    moves.length > 0 && `${capital(counted(moves.length, "written move"))} first.`,
    steering(),
    differs("fire") && fireInWords(fire, view, spendsTubes(ship, intent)),
    (division ? differs("ram") : ram.length > 0) && ramInWords(ram, view),
  ]
    .filter(Boolean)
    .join(" ");
}

function divisionInWords(division, intents, view, choices) {
  const guide = division.ships.map((name) => intents(name)).find(({ role }) => role === "leads");
  const ships = choices.ships.filter(({ name }) => division.ships.includes(name));
  const withTubes = ships.some((ship) => spendsTubes(ship, intents(ship.name)));
  const own = ships.filter(({ name }) => !alike(intents(name).fire, ofHerDivision("fire", name, division, view)));
  const isObeyed = own.length < ships.length;
  return [
    shapeInWords(division),
    guide ? steeringInWords({ ...guide, circles: 0 }, view, choices) : "No ship is in the line.",
    isObeyed ? fireInWords(division.fire, view, withTubes) : "Each ship fires by a plan of her own.",
    ...(isObeyed && own.length ? [`That fire plan does not bind ${listing(own.map(({ name }) => name))}.`] : []),
    ...(division.ram.length ? [ramInWords(division.ram, view)] : []),
  ].join(" ");
}

/** A line for each division, with the ships that differ under it, and one for each ship that is in none. */
function forecastOf(orders, view, choices) {
  const standing = foreseen(orders, view, choices);
  const intents = (name) => standing.intents.get(name);
  const acting = actingOrder(orders, standing, choices);
  const shipLines = (names, division) => {
    const byWords = new Map();
    for (const name of names) {
      const ship = choices.ships.find((each) => each.name === name);
      const words = shipInWords(ship, intents(name), division, view, choices);
      if (words) byWords.set(words, [...(byWords.get(words) ?? []), name]);
    }
    return [...byWords].map(([words, sharers]) => h("li", h("b", `${listing(sharers)}: `), words));
  };
  const lines = acting.map((name) => {
    const division = divisionOf(name, standing);
    if (!division || division.ships.length === 1) return shipLines([name])[0];
    if (division.ships[0] !== name) return null;
    return h(
      "li",
      h("b", `${listing(division.ships)}: `),
      divisionInWords(division, intents, view, choices),
      h("ul", shipLines(division.ships, division)),
    );
  });
  const mover = acting.find((name) => intents(name).moves.length) ?? acting[0];
  return [
    h("ul", lines),
    acting.length > 1 &&
      hint(choices.tabletop ? `Only ${mover} moves this turn.` : `They act in this order: ${acting.join(", ")}.`),
  ];
}
