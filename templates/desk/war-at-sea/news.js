// A signed view in words, for the fixed desk. An event that has no sentence here is shown field by field.

const MINOR_EVENTS = ["sailed", "returned", "resumed", "repaired", "nothing_to_strike"];
const SIDES = { allies: "the Allies", axis: "the Axis" };
const LEAVING = { disabled: "sent home disabled", escaped: "got away", withdrew: "withdrew" };
const STATES = { fleeing: "pursued", retiring: "bound for port" };

function isNews({ code, damage, disabled, sunk, passed }) {
  if (code === "shot") return damage > 0 || disabled;
  if (code === "anti_submarine") return sunk.length + disabled.length > 0;
  return !(MINOR_EVENTS.includes(code) || passed);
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
    nothing_to_strike: () => `Land-based air found no target in ${listing(event.places.map(named))}`,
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
