// What a report or an invitation can be checked for with no knowledge of the rules.

const MOST_TURNS = 100000; // each costs a hash
const MOST_DICE = 100000;

async function labelledDice(key, label, count) {
  const dice = [];
  for (let index = 0; dice.length < count; index++) {
    const block = await hmac(key, joined(label, [0], uint32(index)));
    dice.push(...block.filter((byte) => byte < 252).map((byte) => (byte % 6) + 1));
  }
  return dice.slice(0, count);
}

/** Refuses a paper that the GM named in its own log did not sign. */
async function requireGm(paper, genesis, called) {
  const log = genesis && logOf(paper, genesis);
  if (!log || !(await isSignedBy(paper, termAt(log).gm_key))) {
    throw new Refusal(`This is not the ${called} that the GM sent: it was changed after signing. Do not act on it.`);
  }
  if (
    genesis.kind !== "genesis" ||
    (await digestOf(genesis)) !== paper.game ||
    !Object.hasOwn(genesis.seats, paper.seat)
  ) {
    throw new Refusal(`The game and seat of this ${called} are not those of its own genesis entry.`);
  }
  if (!keysIn(log).every(hasSecret)) {
    throw new Refusal(
      `This ${called} names a weak key, which has no secret: anyone can sign with it. Do not act on it.`,
    );
  }
  if (!(await isLawful(log, paper.game))) {
    throw new Refusal(
      `This ${called} is from a new GM whom neither the old GM, nor his deputy, nor every seat allowed. Do not act on it.`,
    );
  }
}

/** `faults` are the GM's own, for his signature is on them. */
async function checkedReport(report) {
  const genesis = report.log?.[0];
  await requireGm(report, genesis, "report");
  const turns = report.log.filter((entry) => ["turn", "rewind"].includes(entry.kind));
  if (turns.length !== 1 || turns[0].turn !== report.turn || report.turn > MOST_TURNS) {
    throw new Refusal("The turn of this report is not that of its own log.");
  }
  const [entry] = turns;
  const rolls = report.view.events.flatMap((event) => event.rolls ?? []);
  const open = rolls.filter((roll) => roll.stream === "open");
  const commitment = await hmac(fromHex(report.salt), utf8(canon({ press: report.press, view: report.view })));
  const close = report.log.find((each) => each.kind === "close" && each.turn === entry.turn);
  const faults = [
    (await faultInLog(report)) || faultInCount(report, entry),
    (await anchorOf(entry)) !== termAt(report.log, (close ?? entry).index).anchors.open &&
      "The open seed is not the one that was committed to before the game.",
    toHex(commitment) !== entry.views[report.seat] && "Your view or press is not the one that the log commits to.",
    genesis.options.fog === "off" && open.length < rolls.length && "A roll is sealed, in a game with the fog off.",
    await faultInDice(report, entry, close, open),
  ];
  const seated = report.log.findLast((each) => ["join", "seat"].includes(each.kind) && each.seat === report.seat);
  const head = await digestOf(report.log.at(-1));
  const seatKey = (seated ?? genesis.seats[report.seat]).key;
  const cautions = [
    !faults.some(Boolean) && (await comparedWithSeen(report, head)),
    hiddenEntries(report, entry) < 0 && !report.rewinds && "The GM made a rewind in an earlier turn.",
    seated?.kind === "join" &&
      !hasSeenLater(report) && // an earlier report rightly has the key from before a new invitation
      ![null, seatKey].includes(recall(`joined/${report.game}/${report.seat}`)) &&
      "This seat's key is not the one with which this browser answered the invitation. If you did not answer " +
        "with another, somebody else can sign your orders.",
  ];
  return {
    genesis,
    gmKey: termAt(report.log).gm_key,
    cautions: cautions.filter(Boolean),
    faults: faults.filter(Boolean),
    dice: open.reduce((sum, roll) => sum + roll.dice.length, 0),
    head,
    seatKey,
    ...stateOfPlay(report, entry),
  };
}

/** `entry` is that of the report's turn. */
function stateOfPlay(report, entry) {
  const over = report.log.at(-1).kind === "end" || entry.outcome !== null;
  return { over, awaited: !over && entry.awaiting.includes(report.seat) };
}

/** A turn takes two entries and a rewind one. Below zero, a rewind is left out; above it, a change of key. */
function hiddenEntries(report, entry) {
  const changes = report.log.filter(
    (each) => ["join", "seat", "handover"].includes(each.kind) && each.index < entry.index,
  );
  const rewinds = (report.rewinds?.length ?? 0) + (entry.kind === "rewind");
  return entry.index - (1 + 2 * entry.turn - rewinds + changes.length);
}

function faultInCount(report, entry) {
  const hidden = hiddenEntries(report, entry);
  if (hidden > 0) return "The log has an entry that this report leaves out, such as a change of key.";
  return (
    hidden < 0 && (report.rewinds || report.log[0].protocol > 1) && "The log has a rewind that this report leaves out."
  );
}

async function faultInLog({ log, rewinds }) {
  for (const entry of [...log, ...(rewinds ?? [])]) {
    const isSigned = await isSignedBy(entry, termAt(log, entry.index).gm_key);
    if (!isSigned) return `The GM did not sign entry ${entry.index} of the log.`;
  }
  if (rewinds?.some((each) => each.kind !== "rewind")) return "The list of rewinds has an entry of another kind.";
  for (const [place, entry] of log.entries()) {
    const before = log[place - 1];
    if (
      before &&
      (entry.index <= before.index || (entry.index === before.index + 1 && entry.prev !== (await digestOf(before))))
    ) {
      return `Entry ${entry.index} of the log does not link to the one before it.`;
    }
  }
  return null;
}

async function anchorOf(entry) {
  let seed = fromHex(entry.open_seed);
  for (let turn = entry.turn; turn >= 0; turn--) seed = await sha256(seed);
  return toHex(seed);
}

async function faultInDice(report, entry, close, rolls) {
  if (!close)
    return (
      report.view.events.length + report.press.length > 0 && "There are events or press, though no turn was played."
    );
  const orders = Object.fromEntries(Object.entries(close.orders).map(([seat, named]) => [seat, named?.digest ?? null]));
  const key = await hmac(
    fromHex(entry.open_seed),
    utf8(canon({ beacon: entry.beacon, game: report.game, orders, turn: entry.turn })),
  );
  const used = new Set();
  for (const { label, dice } of rolls) {
    const truth = await labelledDice(key, label, Math.min(dice.length, MOST_DICE));
    if (canon(truth) !== canon(dice))
      return `A die was altered: ${label} shows ${dice.join(" ")}, and the open seed gives ${truth.join(" ")}.`;
    if (used.has(label)) return `The dice labelled ${label} are used twice.`;
    used.add(label);
  }
  return null;
}
