// A signed view in words, for the fixed desk. An event that has no sentence here is shown field by field.

const MINOR_EVENTS = ["sailed", "returned", "resumed", "repaired", "nothing_to_strike", "scored"];
const SIDES = { allies: "the Allies", axis: "the Axis" };
const LEAVING = { disabled: "sent home disabled", escaped: "got away", withdrew: "withdrew" };
const STATES = { fleeing: "pursued", retiring: "bound for port" };

function isNews({ code, damage, disabled, sunk, passed }) {
  if (code === "shot") return damage > 0 || disabled;
  if (code === "anti_submarine") return sunk.length + disabled.length > 0;
  return !(MINOR_EVENTS.includes(code) || passed);
}

/** The chief news: what was sunk, where the fleets now face each other, and what the scoring changed. */
function headlinesOf(view) {
  const isScored = view.events.some(({ code }) => code === "scored");
  const lines = [...sinkings(view), ...(inBattle(view) ? [meetings(view)] : []), ...(isScored ? scoring(view) : [])];
  return lines.map((line) => `${capital(line)}.`);
}

function sinkings(view) {
  const sunk = view.events.flatMap(({ code, ships }) => (code === "sunk" ? ships : []));
  const isOurs = (name) => view.ships.some((ship) => ship.name === name && ship.side === view.side);
  const tolls = { sank: sunk.filter((name) => !isOurs(name)), lost: sunk.filter(isOurs) };
  return Object.entries(tolls).flatMap(([verb, names]) => (names.length ? `you ${verb} ${listing(names)}` : []));
}

const zonesInWords = (ids, view) => listing(ids.map((id) => placeInWords(id, view)));

function meetings(view) {
  const paused = view.paused.map(({ zone }) => zone);
  if (paused.length) return `the fighting in ${zonesInWords(paused, view)} has paused`;
  const ours = view.ships.filter(({ side }) => side === view.side);
  const theirs = [
    ...view.ships.filter(({ side }) => side !== view.side),
    ...view.contacts.filter((seen) => seen.game_turn === view.game_turn),
  ];
  const holds = (ships, zone) => ships.some(({ place, status }) => place === zone && status === "ready");
  const zones = view.scenario.zones.map(({ id }) => id).filter((id) => holds(ours, id) && holds(theirs, id));
  return zones.length ? `the fleets have met in ${zonesInWords(zones, view)}` : "no fleets have met";
}

function scoring(view) {
  const [now, before] = [view.history.at(-1), view.history.at(-2)];
  const earned = (side) =>
    now.score[side] - (before?.score[side] ?? 0) + (now.neutral_port?.[side] ?? 0) + (now.over_the_cap?.[side] ?? 0);
  const changes = ["allies", "axis", null].flatMap((side) => {
    const gained = (id) => now.control[id] === side && (before?.control[id] ?? null) !== side;
    const zones = view.scenario.zones.map(({ id }) => id).filter(gained);
    return zones.length ? `${side ? `${SIDES[side]} took` : "nobody now holds"} ${zonesInWords(zones, view)}` : [];
  });
  const points = `the Allies scored ${earned("allies")} and the Axis ${earned("axis")}`;
  return [`in game turn ${view.history.length} ${points}`, ...changes];
}

function eventInWords(event, view) {
  const { ship, points } = event;
  const named = (id) => placeInWords(id, view);
  const [place, zone, base] = [event.place, event.zone, event.base].map(named);
  const [side, ships] = [SIDES[event.side], listing(event.ships ?? [])];
  const anyOf = (words, names) => (names.length ? [`${words} ${listing(names)}`] : []);
  const results = (found) => found.join(", and ") || "no effect";
  const words = {
    sailed: () => `Sailed to ${zone}: ${ships}`,
    met: () => `Battle in ${place}. Allies: ${listing(event.allies)}. Axis: ${listing(event.axis)}`,
    anti_submarine: () =>
      `The escorts in ${place} attack the U-boats: ` +
      results([...anyOf("they sink", event.sunk), ...anyOf("they disable", event.disabled)]),
    shot: () =>
      `In ${place}, ${event.by ?? `land-based air of ${side}`} attacks ${event.target}: ` +
      results([event.damage > 0 && `${event.damage} damage`, event.disabled && "she is disabled"].filter(Boolean)),
    sunk: () => `Sunk in ${place}: ${ships}`,
    left: () => `Left the battle in ${place} (${LEAVING[event.why] ?? fieldName(event.why)}): ${ships}`,
    chased: () => `In ${place}, ${listing(event.pursuers)} gave chase to ${ships}`,
    paused: () => `The battle in ${place} is paused for new orders`,
    resumed: () => `The battle in ${place} goes on`,
    nothing_to_strike: () => `Land-based air found no target in ${zonesInWords(event.places, view)}`,
    speed_roll: () => `${ship} ${event.passed ? "reached" : "failed her speed roll for"} ${named(event.to)}`,
    sortie_roll: () => `${ship} ${event.passed ? "sailed" : "failed her roll, and stayed in port"}`,
    oiler_roll: () => `${ship} ${event.passed ? "met" : "missed"} her oiler in ${zone}`,
    entry_roll: () => `${ship} ${event.entered ? "enters the war" : "stays at home"}`,
    delivered: () => `${ship} came safe to ${base}, for ${counted(points, "point")}`,
    overstayed: () => `${ships} stayed in the neutral port, at a cost of ${counted(points, "point")}`,
    scored: () => `Game turn ${event.game_turn} is scored`,
    returned: () => `Returned to ${base}: ${ships}`,
    interned: () => `Lost for want of a port: ${ships}`,
    repaired: () => `${ship} had ${points} damage repaired in ${base}, which leaves ${event.left}`,
    arrived: () => `New in ${base}: ${ships}`,
    usa: () => (event.joined ? `The USA has joined ${side}` : "The USA stays neutral"),
    seized: () => `${ship} is lost, with the USA in the Axis`,
    surrendered: () => `${view.scenario.nations.find(({ id }) => id === event.nation).name} has surrendered`,
    handed_over: () => `Lost with the surrender: ${ships}`,
  }[event.code]?.();
  return words && `${words}.`;
}

function forcesInWords(view) {
  const state = ({ place, status, damage }) =>
    [placeInWords(place, view), status !== "ready" && (STATES[status] ?? status), damage > 0 && `damage ${damage}`]
      .filter(Boolean)
      .join(", ");
  const known = view.ships.map(({ name }) => name);
  return [
    ...view.ships.map((ship) => [ship.name, `${ship.side === view.side ? "" : "enemy, "}in ${state(ship)}.`]),
    ...view.contacts
      .filter(({ name }) => !known.includes(name))
      .map((seen) => [seen.name, `enemy, seen in game turn ${seen.game_turn} in ${state(seen)}.`]),
  ];
}
