// Standing orders: those in the view, and what a turn's orders make of them. This repeats the judge's `signals`.

const NEAREST = "nearest";
const FIRE_AT_WILL = [{ at: [NEAREST] }];
const STANDING = ["steer", "fire", "ram"];
const SHAPE = ["formation", "distance", "turn"];
const USUAL_SHAPE = { formation: "line-ahead", distance: 2, turn: "in-succession" };

const hasDivisions = (view) => "divisions" in view;
const alike = (one, other) => canon(one ?? null) === canon(other ?? null);
const fieldsOf = (source, names) => Object.fromEntries(names.map((name) => [name, source[name]]));
const sheetOf = (name, view) => view.ships.find((sheet) => sheet.name === name);
const cardOf = (name, view) => view.cards.find((card) => card.name === sheetOf(name, view).card);
const divisionOf = (name, { divisions }) => divisions.find((division) => division.ships.includes(name));
const builtSpeed = (names, view) => Math.max(0, ...names.map((name) => sheetOf(name, view).particulars.speed));

const findNamed = (name, ships) => ships.find((each) => nameKey(each.name) === nameKey(name));

/** The side's divisions, and by name the orders of each of its ships. */
function standingIn(view) {
  const ours = view.ships.filter((sheet) => sheet.orders);
  return structuredClone({
    divisions: (view.divisions ?? []).map((each) => fieldsOf(each, ["ships", ...SHAPE, ...STANDING])),
    ships: new Map(ours.map((sheet) => [sheet.name, sheet.orders])),
  });
}

/** An order that says nothing is none. */
function meant(steer) {
  const said = { ...steer };
  put(said, "via", said.via);
  return Object.keys(said).length ? said : null;
}

/** With no speed that none of the ships was built for, and no leader who is one of them. */
function fittedSteer(steer, names, view) {
  const fitted = { ...steer };
  if (fitted.speed) fitted.speed = Math.min(fitted.speed, builtSpeed(names, view));
  if (fitted.follow && names.map(nameKey).includes(nameKey(fitted.follow))) delete fitted.follow;
  return meant(fitted);
}

/** What orders may call a weapon. */
const weaponNames = ({ code, alias }) => (alias ? [code, alias] : [code]);

/** With no weapon or mount that none of the ships has. */
function fittedFire(plan, names, view) {
  const mounts = names.map((name) => cardOf(name, view).mounts);
  const weapons = view.weapons.filter(({ code }) => mounts.flat().some((mount) => mount.weapon === code));
  const carried = ["guns", "torpedoes", ...weapons.flatMap(weaponNames).map(nameKey)];
  const most = Math.max(...mounts.map((each) => each.length));
  return plan
    .map((line) => ({
      ...structuredClone(line),
      ...(line.weapons && { weapons: line.weapons.filter((name) => carried.includes(nameKey(name))) }),
      ...(line.mounts && { mounts: line.mounts.filter((number) => number <= most) }),
    }))
    .filter((line) => line.weapons?.length !== 0 && line.mounts?.length !== 0);
}

function fit(division, view) {
  division.steer = fittedSteer(division.steer, division.ships, view);
  division.fire = fittedFire(division.fire, division.ships, view);
}

/** Takes these ships out of their divisions. One that has no ship left is gone. */
function strikeOff(names, fleet, view) {
  for (const division of fleet.divisions.filter((each) => each.ships.some((name) => names.includes(name)))) {
    division.ships = division.ships.filter((name) => !names.includes(name));
    fit(division, view);
  }
  fleet.divisions = fleet.divisions.filter((division) => division.ships.length);
}

const steerOf = (name, standing) => standing.ships.get(name).steer ?? divisionOf(name, standing)?.steer ?? null;

/** Forms the division, or changes the one that has just these ships. A new one goes on as its leader did. */
function signalDivision(signal, standing, view) {
  const names = signal.ships;
  let division = divisionOf(names[0], standing);
  const isNew = !same(division?.ships.toSorted(), names.toSorted());
  if (isNew) {
    const { fire, ram } = standing.ships.get(names[0]);
    division = { ...fieldsOf(division ?? USUAL_SHAPE, SHAPE), steer: steerOf(names[0], standing), fire, ram };
    strikeOff(names, standing, view);
    standing.divisions.push(division);
  }
  division.ships = names;
  for (const part of SHAPE) division[part] = signal[part] ?? division[part];
  if ("steer" in signal) division.steer = signal.steer;
  if ("fire" in signal) division.fire = signal.fire ?? FIRE_AT_WILL;
  if ("ram" in signal) division.ram = signal.ram ?? [];
  fit(division, view);
  for (const name of names) {
    const ship = standing.ships.get(name);
    if (isNew || "steer" in signal || signal.formation) ship.steer = null;
    if ("fire" in signal) ship.fire = fittedFire(division.fire, [name], view);
    if ("ram" in signal) ship.ram = division.ram;
  }
}

const namedBy = (entry) => [entry.ship].flat();

/** An order for several ships is cut to what each of them can do. */
function adopt(name, entry, standing, view) {
  const [ship, division] = [standing.ships.get(name), divisionOf(name, standing)];
  const shared = namedBy(entry).length > 1;
  if ("steer" in entry) {
    ship.steer = shared ? fittedSteer(entry.steer, [name], view) : meant(entry.steer);
    ship.speed = ship.steer?.speed ?? ship.speed;
  }
  if (entry.fire) ship.fire = shared ? fittedFire(entry.fire, [name], view) : entry.fire;
  else if ("fire" in entry) ship.fire = fittedFire(division?.fire ?? FIRE_AT_WILL, [name], view);
  if ("ram" in entry) ship.ram = entry.ram ?? division?.ram ?? [];
}

function standingAfter(orders, view) {
  const [before, standing] = [standingIn(view), standingIn(view)];
  for (const signal of orders.divisions ?? []) signalDivision(signal, standing, view);
  for (const entry of orders.ships ?? []) for (const name of namedBy(entry)) adopt(name, entry, standing, view);
  for (const [name, ship] of standing.ships) {
    const steer = steerOf(name, standing);
    if (steer && !(hasDivisions(view) && alike(steer, steerOf(name, before)))) ship.ending_circle = true;
  }
  return standing;
}

/** The ships listed, then those of the divisions listed, then the rest. A division goes from van to rear. */
function actingOrder(orders, standing, choices) {
  const listed = [...(orders.ships ?? []).flatMap(namedBy), ...(orders.divisions ?? []).flatMap((each) => each.ships)];
  const names = [...new Set([...listed, ...choices.ships.map((ship) => ship.name)])];
  if (choices.tabletop) return names;
  const waiting = { divisions: standing.divisions.map(({ ships }) => ({ ships, left: [...ships] })) };
  return names.map((name) => divisionOf(name, waiting)?.left.shift() ?? name);
}
