// Targets with their odds, fire plans and the ram.

const ODDS_IN_VIEW = 3;

const letterOf = (index) => String.fromCharCode(65 + (index % 26)) + (index < 26 ? "" : Math.floor(index / 26));
const weaponName = (code, choices) => choices.weapons.find((weapon) => weapon.code === code).name;
const firstTarget = (unit) => inForce("fire", unit)[0]?.at[0];
const hitsIn = (salvoes) => (sum(salvoes.map(({ shots, percent }) => shots * percent)) / 100).toFixed(1);
const canRam = ({ ship }, view) => ship.can_ram && cardOf(ship.name, view).ram.length > 0;

/** The targets that are not a ship's name. */
const generalTargets = (view) => [NEAREST, ...(hasDivisions(view) ? PLACES_IN_LINE : [])];

function targetOptions({ view, choices }) {
  const general = generalTargets(view).map((word) => [word, capital(TARGET_WORDS.get(word))]);
  return [...general, ...choices.enemies.map(({ name }) => [name, name])];
}

/** The plan with her as the first choice of every line, and whatever else the lines say. */
const aimedAt = (name, plan) =>
  (plan.length ? structuredClone(plan) : [{}]).map((line) => ({ ...line, at: [...new Set([name, NEAREST])] }));

/** The ships whose own plans take a new target too: all, where no ship would else obey it, as after a suggestion. */
const aimedSingly = ({ members }) =>
  members.length > 1 && members.every(({ orders }) => orders.fire)
    ? members.filter(({ orders }) => orders.fire.length)
    : [];

function aimAt(unit, name) {
  for (const { orders } of aimedSingly(unit)) orders.fire = aimedAt(name, orders.fire);
  holderOf("fire", unit).fire = aimedAt(name, inForce("fire", unit));
}

/** The others that a fleet order may aim: those that fire at will, at a ship that is gone, or at the fleet's target. */
function freeToAim({ unit, units, choices }) {
  const others = units.filter((other) => !other.members.includes(unit.guide));
  const sharers = (name) => others.filter((other) => firstTarget(other) === name).length;
  const isFree = (name) =>
    !PLACES_IN_LINE.includes(name) &&
    (!findNamed(name, choices.enemies) || (sharers(name) > 1 && 2 * sharers(name) > others.length));
  const isPlain = (plan) => plan.length > 0 && plan.every(({ at }) => at.length > 0 && isFree(at[0]));
  return others.filter((other) => isPlain(inForce("fire", other)) && firstTarget(other) !== firstTarget(unit));
}

function fleetAim(table) {
  const target = findNamed(firstTarget(table.unit) ?? NEAREST, table.choices.enemies)?.name;
  const free = target ? freeToAim(table) : [];
  if (!free.length) return null;
  return h(
    "div",
    row(button(`All ships aim at ${target}`, () => free.forEach((other) => aimAt(other, target)))),
    hint("Those that hold their fire, or have a target of their own, keep to that."),
  );
}

/** The plan for the move from whose end her odds are worked out. */
const planOfMove = ({ orders, legs, intent }) => orders.salvoes[Math.max(legs.length - 1, 0)] ?? intent.fire;
const plannedSalvoes = (table) => table.unit.members.flatMap((each) => salvoesOf(planOfMove(each), each, table));

function salvoLines(salvoes, choices) {
  const lines = new Map();
  for (const { mount, shots, need, percent } of salvoes) {
    const words = `${weaponName(mount.code, choices)}: ${need}+, ${percent}%`;
    lines.set(words, (lines.get(words) ?? 0) + shots);
  }
  return [...lines].map(([words, shots]) => h("div.desk-hint", `${shots} × ${words}`));
}

/** For an enemy that the plan does not fire at: what aiming at her would give, or why it would give nothing. */
function oddsIfAimed(enemy, table) {
  const { unit, choices } = table;
  if (!enemy.in_sight) return "Out of sight";
  const at = (planOf) =>
    unit.members.flatMap((each) => salvoesOf(planOf(each), each, table)).filter(({ target }) => target === enemy.name);
  const obeys = (each) => isSingle(unit) || !each.orders.fire || aimedSingly(unit).includes(each);
  const aimed = at((each) => (obeys(each) ? aimedAt(enemy.name, each.intent.fire) : []));
  if (aimed.length) return `Not fired at. If aimed at, ${hitsIn(aimed)} hits a move`;
  if (at(() => [{ at: [enemy.name] }]).length) return "In range, but the fire plan holds those weapons back";
  const near = unit.members.filter(({ end, mounts }) =>
    mounts.some(({ bands }) => rangeBetween(end.at, enemy.at) <= bands.at(-1).range),
  );
  const mask = near.map(({ end }) => maskOf(end.at, enemy.at, table)).find(Boolean);
  return !near.length ? "Out of range" : mask ? `Masked by ${mask}` : "Nothing bears";
}

function oddsTable(table) {
  const { unit, choices } = table;
  const { legs } = unit.guide;
  if (!choices.enemies.length) return hint("No enemy has been sighted.");
  const planned = plannedSalvoes(table);
  const line = ({ enemy, index, range, salvoes }) =>
    h(
      "tr",
      h(
        "td",
        h("b", `${letterOf(index)} ${enemy.name} `),
        h(
          "div.desk-hint",
          `${counted(Math.ceil((range * 10) / choices.cable) / 10, "cable")}${enemy.in_sight ? "" : ", when last seen"}`,
        ),
      ),
      h(
        "td",
        salvoes.length
          ? [h("b", `${hitsIn(salvoes)} hits a move`), salvoLines(salvoes, choices)]
          : oddsIfAimed(enemy, table),
      ),
      h(
        "td",
        button("Aim", () => aimAt(unit, enemy.name), {
          "aria-label": `Aim at ${enemy.name}`,
          "aria-pressed": String(firstTarget(unit) === enemy.name),
        }),
      ),
    );
  const marks = choices.enemies
    .map((enemy, index) => ({
      enemy,
      index,
      range: Math.min(...unit.members.map(({ end }) => rangeBetween(end.at, enemy.at))),
      salvoes: planned.filter(({ target }) => target === enemy.name),
    }))
    .sort((one, other) => one.range - other.range);
  const isInView = ({ enemy, salvoes }, place) =>
    place < ODDS_IN_VIEW || salvoes.length || firstTarget(unit) === enemy.name;
  const rest = marks.filter((mark, place) => !isInView(mark, place));
  const rows = (some) => h("table.desk-odds", h("tbody", some.map(line)));
  const from = !isSingle(unit)
    ? "where they are now"
    : legs.length
      ? `the end of move ${legs.length}`
      : "where she is now";
  return h(
    "div",
    hint(`Odds under the fire plan, from ${from}, if every other ship stays put.`),
    rows(marks.filter(isInView)),
    rest.length > 0 && h("details", h("summary", `${rest.length} farther off`), rows(rest)),
  );
}

/** A line picks by weapon or by mount, since the two together can leave nothing to fire. */
function firePlan(plan, table) {
  const { unit, choices } = table;
  const ships = unit.members.map(({ ship }) => ship);
  const stocks = ships.flatMap((ship) => ship.weapons);
  const left = (code) => sum(stocks.filter((stock) => stock.code === code).map((stock) => stock.left));
  const weapons = [
    ...[...new Set(ships.flatMap((ship) => ship.kinds))].map((kind) => [kind, `All ${kind}`]),
    ...[...new Set(stocks.map(({ code }) => code))].map((code) => [
      code,
      `${weaponName(code, choices)} (${left(code)} left)`,
    ]),
  ];
  const mounts = isSingle(unit) ? ships[0].mounts.map((index) => choices.mounts[index]) : [];
  const ranges = [[undefined, "Any range"], ...rangesTo(reachOf(unit))];
  const line = (each) => [
    picker("Targets, in order", targetOptions(table), each.at, (at) => (each.at = at), "Nobody"),
    (each.weapons || !each.mounts) &&
      picker("Weapons", weapons, each.weapons ?? [], (picked) => put(each, "weapons", picked), "All"),
    (each.mounts || (!each.weapons && isSingle(unit))) &&
      picker("Mounts", mounts, each.mounts ?? [], (picked) => put(each, "mounts", picked), "All"),
    choice("Within", ranges, each.within, (cables) => put(each, "within", cables)),
  ];
  return h(
    "div",
    !plan.length && note("With no line of fire, no gun fires."),
    lines("Line of fire", plan, line, () => ({ at: [NEAREST] }), choices.most_lines),
  );
}

function planForMove(index, table) {
  const { unit, fleet, choices } = table;
  const { orders, intent } = unit.guide;
  const set = (wish) => {
    if (choices.tabletop) fleet.filter((each) => each !== unit.guide).forEach((each) => clearMoves(each.orders));
    orders.salvoes[index] = wish ? structuredClone(intent.fire) : null;
  };
  const plan = orders.salvoes[index];
  return h(
    "div",
    checkbox(`Another plan for move ${index + 1} alone`, Boolean(plan), set),
    plan && group(`Fire in move ${index + 1}`, firePlan(plan, table)),
  );
}

function firePanel(table) {
  const { unit, view, choices } = table;
  const [holder, ram] = [holderOf("fire", unit), inForce("ram", unit)];
  const spread = (word) => toggle(capital(word), firstTarget(unit) === word, () => aimAt(unit, word));
  const ownPlan = (wish) => (holder.fire = wish ? structuredClone(unit.guide.intent.fire) : null);
  return group(
    "Fire",
    h(
      "div.desk-row.desk-quick",
      generalTargets(view).map(spread),
      toggle("Hold fire", holder.fire?.length === 0, () => (holder.fire = [])),
    ),
    oddsTable(table),
    fleetAim(table),
    h(
      "details",
      h("summary", "Fire plan, by weapon and range"),
      hint("Each mount takes the first target, of the first line that covers it, which it can hit."),
      !unit.division && unit.guide.division && checkbox("A fire plan of her own", Boolean(holder.fire), ownPlan),
      holder.fire && firePlan(holder.fire, table),
      isSingle(unit) && span(0, choices.moves - 1).map((index) => planForMove(index, table)),
    ),
    (unit.members.some((each) => canRam(each, view)) || ram.length > 0) &&
      picker(
        "Ram, whenever she can",
        targetOptions(table),
        ram,
        (names) => (holderOf("ram", unit).ram = names),
        "Nobody",
      ),
  );
}
