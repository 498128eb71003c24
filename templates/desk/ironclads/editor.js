// The editor of Ironclads orders: the chart, and beside it the controls of the chosen division or ship.

const STRAYS_IN_VIEW = 2;

/** For each plan, its orders as they were after each change, the present last. */
const histories = new WeakMap();

/** A whole drag is undone as one change. */
function undoButton(plan) {
  if (!histories.has(plan)) histories.set(plan, []);
  const history = histories.get(plan);
  const now = JSON.stringify({ ...fieldsOf(plan, ["divisions", "ships"]), sequenced: Boolean(plan.sequenced) });
  if (history.at(-1) !== now && !press?.ship) history.push(now);
  const undo = () => {
    history.pop();
    Object.assign(plan, JSON.parse(history.at(-1)), { placing: null });
  };
  return button("Undo", undo, { disabled: history.length < 2 });
}

function unitTabs({ plan, view, choices, orders, fleet, units, unit }) {
  const ordered = [
    ...(orders.ships ?? []).filter(saysSomething).flatMap(namedBy),
    ...(orders.divisions ?? []).flatMap((each) => each.ships),
  ];
  const tab = (each) => {
    const [first] = each.members;
    const isChanged = each.members.some(({ ship }) => ordered.includes(ship.name));
    const mark = warningsOf(each.members, view, choices).length ? " ⚠" : isChanged ? " ✓" : "";
    const words = `${isSingle(each) ? `${first.number} ` : ""}${each.name}${mark}`;
    return toggle(words, each.name === unit.name, () => choose(plan, first.ship.name, Boolean(each.division)));
  };
  const tabs = (label, list) => el("div.desk-row.desk-ships", { role: "group", "aria-label": label }, list.map(tab));
  const { members } = unitOf(unit.guide, true, fleet);
  return [
    fleet.length > 1 && tabs(plan.divisions.length ? "Divisions" : "Ships", units),
    members.length > 1 &&
      tabs(
        "Ships of the division",
        members.map((each) => unitOf(each, false, fleet)),
      ),
  ];
}

function unitInWords({ unit, view, choices }) {
  const { ship, intent, division } = unit.guide;
  if (!isSingle(unit)) {
    const intents = (name) => unit.members.find((each) => each.ship.name === name).intent;
    return divisionInWords(division, intents, view, choices);
  }
  const within = unit.division ? undefined : division;
  return shipInWords(ship, intent, within, view, choices) || "She goes by her division's orders.";
}

function sequenceButtons({ plan, view, choices, units, unit }) {
  const next = units[units.findIndex((each) => each.members.includes(unit.guide)) + 1];
  const goOn = ({ target }) => {
    choose(plan, next.guide.ship.name, true);
    target.closest(".desk-bridge").scrollIntoView();
  };
  const place = plan.ships.indexOf(unit.guide.orders);
  const actSooner = () => {
    plan.ships.splice(place - 1, 2, plan.ships[place], plan.ships[place - 1]);
    plan.sequenced = true;
  };
  const isFree = !unit.guide.division && (!hasDivisions(view) || !choices.tabletop);
  const moveHer = () => {
    plan.ships.forEach((each, index) => index !== place && clearMoves(each));
    plan.ships.unshift(...plan.ships.splice(place, 1));
  };
  return row(
    next && button(`${isSingle(next) ? "Next ship" : "Next"}: ${next.name}`, goOn),
    place > 0 && isFree && button(`Act before ${plan.ships[place - 1].ship}`, actSooner),
    place > 0 && choices.tabletop && isSingle(unit) && button("Move her this turn", moveHer),
  );
}

function unitPanel(table) {
  const { unit, view, choices } = table;
  const { ship } = unit.guide;
  const strays = unit.guide.division?.ships.length > 1 ? unit.members.filter(hasOwnOrders) : [];
  const stray = (each) =>
    h(
      "div",
      unit.division && hint(`${each.ship.name}: ${shipInWords(each.ship, each.intent, each.division, view, choices)}`),
      putBackButton(each),
    );
  return el(
    "div",
    { role: "group", "aria-label": `Orders of ${unit.name}` },
    el("p.desk-note", { "aria-live": "polite" }, h("b", `${unit.name}: `), unitInWords(table)),
    h(
      "div",
      cautionsOf(unit.members, view, choices).map((words) => h("p.desk-alarm", words)),
    ),
    h("div", (table.problems ?? []).filter(({ severity }) => severity === "error").map(problemLine)),
    strays.length > STRAYS_IN_VIEW
      ? h("details", h("summary", `${strays.length} ships have orders of their own`), strays.map(stray))
      : h("div", strays.map(stray)),
    takesSteering(unit) && choices.enemies.length > 0 && attackButtons(table),
    hint(
      `${ship.name} is heading ${choices.compass[ship.state.heading].name} at ${counted(ship.state.speed, "knot")}; `,
      `her best is ${ship.max_speed}.`,
    ),
    isSingle(unit) && movesPanel(table),
    takesSteering(unit) && steerPanel(table),
    !isSingle(unit) && formationButtons(table),
    firePanel(table),
    hasDivisions(view) && organisationPanel(table),
    sequenceButtons(table),
  );
}

function tapHelp({ view, fleet }) {
  const ours = hasDivisions(view) && fleet.length > 1 ? "a division (again for one ship)" : "a ship";
  return hint(`Tap ${ours}, then the sea for a course and an enemy for a target.`);
}

function chartHelp({ choices }) {
  return [
    h(
      "details.desk-hint",
      h("summary", "The chart's marks"),
      "Dotted arrows show what you order, not the track: ships take time to turn, and the judge keeps them in station " +
        "and clear of shoals. Where his server is at hand, green lines are the tracks that he foresees. ",
      "Your ships are solid and numbered, and the enemy's hollow and lettered. A full line is a written move, and " +
        "dashes a guess at the rest. The large rings are the reach of the chosen ship's weapons, and the thin blue " +
        "lines her fire. A red line ahead of an enemy is her run in one turn, if she holds on. A ship that leaves " +
        "by any edge but a green one counts as lost.",
    ),
    choices.tabletop && hint("One ship moves this turn: the one with a written move, or else the first."),
  ];
}

const editor = {
  glossary: () => ({
    ship: "#",
    ships: "division of #",
    speed: "speed # kn",
    port: "turn # to port",
    starboard: "turn # to starboard",
    range: "to a range of # cables",
    within: "within # cables",
    distance: "# cables apart",
    keep_away: "keep # cables from the enemy",
    torpedo: "torpedo run on #",
    "moves={}": "left to her standing orders",
    "circle=true": "keep circling",
    "fire=[]": "hold fire",
    "fire=null": "no fire plan of its own",
    "steer=null": "no steering order of its own",
    "ram=null": "no ram order of its own",
    "ram=[]": "ram nobody",
    "confirm_capsize=true": "CAPSIZE HER if the turn is too sharp",
  }),

  unsaid: () => "In all else your ships keep to their standing orders.",

  begin: (view, choices) => planOf(standingIn(view), view, choices),
  orders: ordersOf,
  planFrom: (orders, view, choices) => planFrom(understood(orders, view, choices), view, choices),
  forecast: (orders, view, choices) => forecastOf(understood(orders, view, choices), view, choices),
  warnings: (plan, view, choices) => warningsOf(tableOf(plan, view, choices).fleet, view, choices),

  // These three are wrapped, since a report's desk is built without news.js.
  news: (event, view) => eventInWords(event, view),
  isNews: (event) => isNews(event),
  forces: (view) => forcesInWords(view),

  view(plan, view, choices, aids = {}) {
    plan.divisions ??= []; // release 0.1.0 kept drafts without them
    const table = { ...tableOf(plan, view, choices), ...aids };
    const lesson = aids.teaching && table.unit && nextHint(table);
    if (!table.unit) return note("You have no ship left to give orders to. You can still send press.");
    return h(
      "div",
      h(
        "div.desk-columns",
        plot(table),
        h(
          "div.desk-bridge",
          lesson ? el("p.desk-lesson", { role: "status" }, lesson) : tapHelp(table),
          unitTabs(table),
          unitPanel(table),
        ),
      ),
      chartHelp(table),
    );
  },
};
