// A battle turn: doctrine for each fight, land-based air, the return to port and repair. The plan has the shape of the
// orders, but may hold lines that are still blank.

const ROUNDS = span(1, 12);

/** A suggestion or a file may name a class that is not on offer, since no such ship can be there. */
const withClassesOf = (picked, options) => [
  ...options,
  ...picked
    .filter((word) => classWord(word) && !options.some(([each]) => each === word))
    .map((word) => [word, `All ${classWord(word)}`]),
];

/** Targets in order of preference. Fire is spread within each rank. */
function ranks(label, options, list, set) {
  const rank = (picked, index) => {
    const change = (names) => set(list.toSpliced(index, 1, ...(names.length ? [names] : [])));
    return picker(
      index ? `${label}, failing those` : label,
      withClassesOf(picked, options),
      picked,
      change,
      index ? "By doctrine" : "Chosen by doctrine",
    );
  };
  return h("div", [...list, []].map(rank));
}

/** A list whose absence leaves the matter to doctrine, and which, if empty, forbids it. */
function policy(label, [doctrine, never, chosen], order, name, newLine) {
  const value = order[name] ? (order[name].length ? "chosen" : "never") : "doctrine";
  const set = (mode) =>
    mode === "doctrine" ? delete order[name] : (order[name] = mode === "never" ? [] : [newLine()]);
  return choice(
    label,
    [
      ["doctrine", doctrine],
      ["never", never],
      ["chosen", chosen],
    ],
    value,
    set,
  );
}

/** Lines of a list that `policy` governs. Removing the last gives the matter back to doctrine. */
function policyLines(called, order, name, drawLine, newLine, most) {
  const list = order[name] ?? [];
  const remove = (index) => () => put(order, name, list.toSpliced(index, 1));
  return (
    list.length > 0 &&
    h(
      "div",
      h(
        "div",
        list.map((each, index) => removable(called, index, drawLine(each), remove(index))),
      ),
      list.length < most && button(`Add a ${called.toLowerCase()}`, () => list.push(newLine())),
    )
  );
}

const shipsOf = (line, options) =>
  picker("Ships", withClassesOf(line.ships ?? [], options), line.ships ?? [], (picked) => put(line, "ships", picked), "All");

function withdrawalPanel(fight, orders, choices) {
  const withdrawal = (line) => [
    shipsOf(line, fight.standing),
    row(
      choice(
        "From",
        [[undefined, "The first chance"], ...ROUNDS.map((round) => [round, `After round ${round}`])],
        line.after_round,
        (round) => put(line, "after_round", round),
      ),
      choice(
        "If the odds are",
        [[undefined, "Any"], ...span(5, 100, 5).map((odds) => [odds, `Below ${odds}%`])],
        line.odds_below_percent,
        (odds) => put(line, "odds_below_percent", odds),
      ),
    ),
  ];
  const newWithdrawal = () => ({ odds_below_percent: 40 });
  const byDoctrine = `By doctrine: at odds below ${choices.hopeless}%`;
  const chaseLine = (line) => [
    shipsOf(line, fight.standing),
    ranks("Chase the group that has", fight.targets, line.at, (at) => (line.at = at)),
  ];
  return h(
    "div",
    policy("Withdraw", [byDoctrine, "Never: fight to the end", "As I say"], orders, "withdraw", newWithdrawal),
    policyLines("Withdrawal", orders, "withdraw", withdrawal, newWithdrawal, 99),
    orders.withdraw?.length > 0 && fight.chase && hint("Each line's ships go as a group, which the enemy may chase."),
    leavesOthers(orders) &&
      choice(
        "Other ships withdraw",
        [
          [undefined, "Never: they fight to the end"],
          [true, byDoctrine],
        ],
        orders.othersByDoctrine,
        (wish) => put(orders, "othersByDoctrine", wish),
      ),
    choice(
      "Pursue",
      [
        [undefined, "By doctrine"],
        [true, "Yes"],
        [false, "No"],
      ],
      orders.pursue,
      (wish) => put(orders, "pursue", wish),
    ),
    fight.chase && orders.pursue !== false && lines("Chase", orders.chase, chaseLine, () => ({ at: [] })),
  );
}

function fightPanel(fight, orders, choices) {
  const fireLine = (line) => [
    shipsOf(line, fight.ships),
    ranks("Fire at", fight.targets, line.at, (at) => (line.at = at)),
  ];
  const roll = (names) => names.map((name, index) => [h("span.desk-name", name, index < names.length - 1 && ","), " "]);
  const holds = (name) => orders.hold_fire?.includes(name) ?? true;
  const hold = (name) => (wish) => {
    const holding = fight.holders.filter((each) => (each === name ? wish : holds(each)));
    if (holding.length === fight.holders.length) delete orders.hold_fire;
    else orders.hold_fire = holding;
  };
  const [rounds, aims] = [fight.odds !== null, fight.targets.length > 0];
  return group(
    placeName(fight.zone, choices),
    rounds
      ? h("p", h("b", `Your odds are ${fight.odds}%.`))
      : h(
          "p",
          h("b", "The Axis has only U-boats here, so there will be no rounds of gunfire. "),
          "Any that is neither sunk nor disabled denies the Allies control.",
        ),
    h("p.desk-ours", "Yours: ", roll(fight.ours)),
    h("p.desk-theirs", "Theirs: ", roll(fight.theirs)),
    aims &&
      h(
        "details",
        h("summary", "The chances of your guns, each round"),
        h(
          "ul",
          fight.shots.map((shot) => h("li", shot)),
        ),
      ),
    fight.carriers && aims && ranks("Carriers strike", fight.targets, orders.air, (air) => (orders.air = air)),
    aims && lines("Line of fire", orders.fire, fireLine, () => ({ at: [] })),
    h(
      "div",
      fight.holders.map((name) => checkbox(`${name} holds her fire, to be screened`, holds(name), hold(name))),
    ),
    fight.standing.length > 0 && withdrawalPanel(fight, orders, choices),
    fight.pause_after_air &&
      checkbox("Ask me after the U-boats and air strikes, before round 1", orders.pause_after_air ?? false, (wish) =>
        put(orders, "pause_after_air", wish || undefined),
      ),
    rounds &&
      choice(
        "Ask me again",
        [[undefined, "Never"], ...ROUNDS.map((round) => [round, `After ${counted(round, "round")}`])],
        orders.rounds,
        (round) => put(orders, "rounds", round),
      ),
  );
}

function landAirPanel(plan, choices) {
  const { places, most } = choices.land_air;
  const newStrike = () => ({
    place: (places.find(({ id }) => !plan.land_air?.some((strike) => strike.place === id)) ?? places[0]).id,
    at: [],
  });
  const strike = (line) => [
    choice(
      "Place",
      places.map(({ id }) => [id, placeName(id, choices)]),
      line.place,
      (place) => Object.assign(line, { place, at: [] }),
    ),
    ranks(
      "Strike at",
      choices.targets[places.find(({ id }) => id === line.place).targets],
      line.at,
      (at) => (line.at = at),
    ),
  ];
  return group(
    "Land-based air",
    policy("Strike", ["By doctrine", "Nowhere", "As I say"], plan, "land_air", newStrike),
    policyLines("Strike", plan, "land_air", strike, newStrike, most),
  );
}

/** A line offers only the places that all its ships can reach, and only the ships that can reach all its places. */
function returnPanel(plan, choices) {
  const endName = (id) =>
    choices.places.find((place) => place.id === id).zone
      ? `Stay at sea by oiler: ${placeName(id, choices)}`
      : placeName(id, choices);
  const line = (each) => {
    const named = choices.returns.filter(({ name }) => each.ships.includes(name));
    const ships = choices.returns.filter(({ ends }) => each.to.every((place) => ends.includes(place)));
    const places = [...new Set(choices.returns.flatMap(({ ends }) => ends))].filter((place) =>
      named.every(({ ends }) => ends.includes(place)),
    );
    return [
      picker(
        "Ships",
        ships.map(({ name, words }) => [name, words]),
        each.ships,
        (picked) => (each.ships = picked),
        "Choose…",
      ),
      picker(
        "Go to, in order",
        places.map((place) => [place, endName(place)]),
        each.to,
        (picked) => (each.to = picked),
        "Choose…",
      ),
      lacksPort(each) && alarm("Choose a port, or doctrine will."),
    ];
  };
  return group(
    "Return to port",
    hint(
      "By doctrine a damaged ship goes where there is most room to repair her, and any other to the base " +
        "that she sailed from.",
    ),
    h(
      "div",
      choices.return_advice.map((words) => hint(words)),
    ),
    lines("Return", plan.return, line, () => ({ ships: [], to: [] })),
  );
}

function convoyPanel(plan, choices) {
  const convoy = ({ name, zone, base, points, may_wait: mayWait }) => {
    const delivery = `Deliver to ${withArticle(placeName(base, choices))}, for ${counted(points, "point")}`;
    const wait = (wish) => (plan.waiting = [...plan.waiting.filter((each) => each !== name), ...(wish ? [name] : [])]);
    const options = [
      [false, delivery],
      [true, `Wait at sea: ${placeName(zone, choices)}`],
    ];
    return mayWait ? choice(name, options, plan.waiting.includes(name), wait) : h("p", `${name}: ${delivery}.`);
  };
  return group("Convoys", hint(choices.convoy_terms[0]), choices.convoys.map(convoy));
}

function battlePanel(plan, choices) {
  return h(
    "div",
    hint(
      choices.fights.length ? "Doctrine covers whatever you leave as it is." : "None of your ships has met the enemy.",
    ),
    h(
      "div.desk-columns",
      choices.fights.map((fight, index) => fightPanel(fight, plan.zones[index], choices)),
      choices.land_air.places.length > 0 && landAirPanel(plan, choices),
      choices.convoys.length > 0 && convoyPanel(plan, choices),
      (choices.returns.length > 0 || plan.return.length > 0) && returnPanel(plan, choices),
      choices.repairs.length > 0 &&
        group(
          "Repair",
          picker(
            "Mend first",
            choices.repairs,
            plan.repair,
            (picked) => (plan.repair = picked),
            "The heaviest hitters",
          ),
        ),
    ),
  );
}
