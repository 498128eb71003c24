// Orders in sentences. They draw on the signed view alone, and give way to the plain read-back for any value that
// they cannot tell in full.

const CLASSES = ["battleships", "cruisers", "carriers", "convoys", "U-boats"];
const classWord = (word) => CLASSES.find((each) => nameKey(each) === nameKey(word));

const isNamed = (unit, word) =>
  [nameKey(unit.name), unit.kind === "convoy" && nameKey(unit.name).replace(/^convoy/, "")].includes(nameKey(word));
const isMeant = (unit, words) =>
  words.some((word) => isNamed(unit, word) || nameKey(word) === nameKey(`${unit.kind}s`));

function placeCalled(word, { scenario }) {
  const keys = [nameKey(word), nameKey(`the ${word}`)];
  return [...scenario.zones, ...scenario.bases].find(({ id, name }) =>
    [id, withArticle(name)].some((it) => keys.includes(nameKey(it))),
  );
}

/** The released maps leave the article out of one name that needs it. */
const withArticle = (name) => (name === "USA" ? "the USA" : name);
const placeInWords = (word, view) => withArticle(placeCalled(word, view)?.name ?? word);

function placeId(word, view) {
  const place = placeCalled(word, view);
  if (!place) throw new Refusal(`There is no place called ${JSON.stringify(word)}.`);
  return place.id;
}

const isWords = (value) => [value].flat().every((each) => typeof each === "string" && each);
const isNames = (value) => isWords(value) && value.length > 0;
const isRanks = (value) => [value].flat().every(isNames) && value.length > 0;
const isAny = (test) => (value) => value === undefined || test(value);

function shipWords(value) {
  const named = (word) => (classWord(word) ? `the ${classWord(word)}` : word);
  return value ? listing([value].flat().map(named)) : "all ships";
}

const targetWords = (value) => [value].flat().map(shipWords).join(", then ");

/** A sentence for a line that has these fields, each as its test requires, and no others. */
const sentenceOf = (tests, say) => (line) =>
  Object.keys(line).every((name) => Object.hasOwn(tests, name)) &&
  Object.entries(tests).every(([name, test]) => test(line[name]))
    ? say(line)
    : undefined;

function withdrawalWords({ ships, after_round: round, odds_below_percent: odds }) {
  if (odds === 0 && !ships && !round) return "every other ship fights to the end";
  const when = [
    round !== undefined && `after round ${round} or later`,
    odds !== undefined && `when your odds are below ${odds}%`,
  ];
  return `${shipWords(ships)}, ${when.filter(Boolean).join(", ") || "at the first chance"}`;
}

function warGlossary(view) {
  const place = (word) => placeInWords(word, view);
  const isPlace = (value) => typeof value === "string";
  const isZone = (word) => view.scenario.zones.includes(placeCalled(word, view));
  const end = (word) => (isZone(word) ? `stay at sea in ${place(word)}` : `go to ${place(word)}`);
  const words = (test, say) => (value) => (test(value) ? say(value) : undefined);
  const aimed = { ships: isAny(isNames), at: isRanks };
  const number = isAny(Number.isInteger);
  return {
    zone: words(isPlace, (zone) => `in ${place(zone)}`),
    air: words(isRanks, (air) => `carrier aircraft strike ${targetWords(air)}`),
    hold_fire: words(isNames, (ships) => `only ${shipWords(ships)} will hold fire, to be screened`),
    repair: words(isNames, (ships) => `repair ${targetWords(ships)}, and then others as there is room`),
    rounds: words(Number.isInteger, (rounds) => `ask me again after ${counted(rounds, "round")}`),
    "sail[]": sentenceOf({ ships: isNames, to: isPlace, via: isAny(isPlace) }, ({ ships, to, via }) =>
      [`to ${place(to)}`, via ? ` by way of ${place(via)}, each on a speed roll` : "", `: ${shipWords(ships)}`].join(
        "",
      ),
    ),
    "fire[]": sentenceOf(aimed, ({ ships, at }) => `with ${shipWords(ships)}, at ${targetWords(at)}`),
    "chase[]": sentenceOf(aimed, ({ ships, at }) => `with ${shipWords(ships)}, the group that has ${targetWords(at)}`),
    "withdraw[]": sentenceOf(
      { ships: isAny(isNames), after_round: number, odds_below_percent: number },
      withdrawalWords,
    ),
    "land_air[]": sentenceOf(
      { place: isPlace, at: isAny(isRanks) },
      (line) => `strike ${place(line.place)}, at ${line.at ? targetWords(line.at) : "the ships that doctrine picks"}`,
    ),
    "return[]": sentenceOf({ ships: isNames, to: isWords }, ({ ships, to }) => {
      const ends = [to].flat().map(end).join(", or else ");
      return `${shipWords(ships)} will ${ends || "go where doctrine chooses, since no port is named"}`;
    }),
    "withdraw=[]": "never withdraw: fight to the end",
    "hold_fire=[]": "carriers and convoys fire, and so are not screened",
    "land_air=[]": "no strike by land-based air",
    "pursue=true": "pursue an enemy who withdraws",
    "pursue=false": "do not pursue",
    "pause_after_air=true": "ask me again after the U-boats and air strikes, before round 1",
    "u_boats_later=true": "the U-boats wait: you place them next turn, when you have seen your speed rolls",
    "return=[]": "return by doctrine",
    "repair=[]": "repair by doctrine",
  };
}

/** What becomes of each ship that the orders do not cover. */
function unsaidOfShips(view, orders) {
  const units = new Map(view.scenario.units.map((unit) => [unit.name, unit]));
  const ours = view.ships.filter((ship) => ship.side === view.side && ship.status === "ready");
  const lines = (list) => [list ?? []].flat().filter(Boolean);
  const onSurface = (ship) => units.get(ship.name).kind !== "u-boat";
  const names = (ships) => listing(ships.map((ship) => ship.name));
  if (view.phase !== "battle") {
    const named = lines(orders.sail).flatMap((line) => listOf(line.ships));
    const moves = (ship) => (onSurface(ship) ? view.phase !== "u-boat-movement" : orders.u_boats_later !== true);
    const left = ours.filter((ship) => moves(ship) && !named.some((word) => isNamed(units.get(ship.name), word)));
    const byClass = left.some((ship) => isMeant(units.get(ship.name), named));
    return left.length
      ? `Staying put${byClass ? ", unless their class is sent" : ""}: ${names(left)}.`
      : "No ship stays put.";
  }
  const loose = lines(orders.zones).flatMap(({ zone, withdraw }) => {
    const covers = (ship) => (line) => !line.ships || isMeant(units.get(ship.name), listOf(line.ships));
    const fights = (ship) => onSurface(ship) || !view.scenario.switches.u_boats_fire_once;
    const there = ours.filter((ship) => ship.place === placeCalled(zone, view)?.id && fights(ship));
    return lines(withdraw).length ? there.filter((ship) => !lines(withdraw).some(covers(ship))) : [];
  });
  return [
    loose.length > 0 && `No withdrawal line covers ${names(loose)}.`,
    "Doctrine covers all else. It spreads fire over the most dangerous targets, withdraws at hopeless odds or to save",
    "a convoy, chases when the odds are good, delivers convoys, and sends ships back to port.",
  ]
    .filter(Boolean)
    .join(" ");
}
