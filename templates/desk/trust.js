// Whose signatures count: sound keys, the GM through each handover, and the log heads that this browser has seen.

/** True only for the canonical spelling of a point of prime order. Under any other, a signature proves nothing. */
function hasSecret(publicKey) {
  const p = FIELD;
  const order = 2n ** 252n + 27742317777372353535851937790883648493n;
  const y = BigInt(`0x${toHex(blobOf(publicKey).slice(-32).reverse())}`) % 2n ** 255n;
  if (y === 1n || y >= p - 1n) return false;
  // A Montgomery ladder, in which each point is [x, z].
  const [ux, uz] = [1n + y, 1n - y];
  const add = ([x1, z1], [x2, z2]) => [(uz * (x1 * x2 - z1 * z2) ** 2n) % p, (ux * (x1 * z2 - z1 * x2) ** 2n) % p];
  const twice = ([x, z]) => [(x * x - z * z) ** 2n % p, (4n * x * z * (x * x + 486662n * x * z + z * z)) % p];
  let low = [1n, 0n];
  let high = [ux, uz];
  for (const bit of order.toString(2)) {
    [low, high] = bit === "1" ? [add(low, high), twice(high)] : [twice(low), add(low, high)];
  }
  return low[1] === 0n;
}

/** Every key that these entries name, once. */
function keysIn(log) {
  const seats = Object.values(log[0].seats).map((seat) => seat.key);
  return [...new Set([...seats, ...log.flatMap((each) => [each.gm_key, each.key, each.deputy?.key])])].filter(Boolean);
}

/** A report's entries, or an invitation's. */
const logOf = (paper, genesis) => (paper.genesis ? [genesis, ...(paper.log ?? [])] : paper.log);

/** The entry with which the GM of that index took office: the genesis entry, or a handover. */
const termAt = (log, index = Infinity) =>
  log.findLast((each) => each.kind === "handover" && each.index <= index) ?? log[0];

/** Whether the GM, his deputy or every seat allowed each handover, at exactly its head. */
async function isLawful(log, game) {
  const keys = new Map(Object.entries(log[0].seats).map(([name, seat]) => [name, seat.key]));
  const last = log.findLastIndex((each) => each.kind === "handover");
  const used = [log[0].gm_key, ...Object.values(log[0].anchors)];
  let term = log[0];
  for (const entry of log.slice(1, last + 1)) {
    if (entry.kind === "handover") {
      const allows = async (paper, format, key) =>
        paper?.format === format &&
        canon([paper.game, paper.head, paper.gm_key]) === canon([game, entry.prev, entry.gm_key]) &&
        (await isSignedBy(paper, key)) &&
        hasSecret(key);
      const consentOf = (seat) => entry.consents?.find((each) => each.seat === seat);
      const allowed = entry.warrant
        ? [allows(entry.warrant, "pbem-warrant/1", entry.warrant.by === "gm" ? term.gm_key : term.deputy?.key)]
        : [...keys].map(([seat, key]) => allows(consentOf(seat), "pbem-consent/1", key));
      const fresh = [entry.gm_key, ...Object.values(entry.anchors)];
      if (!(await Promise.all(allowed)).every(Boolean) || fresh.some((each) => used.includes(each))) return false;
      used.push(...fresh);
      term = entry;
    }
    if (!(await isSignedBy(entry, term.gm_key))) return false;
    if (["join", "seat"].includes(entry.kind)) keys.set(entry.seat, entry.key);
  }
  return true;
}

const headShelf = (report) => `head/${report.game}/${report.seat}`;

const hasSeenLater = (report) => recall(headShelf(report))?.index > report.log.at(-1).index;

/** Only a player can tell that a log has gone back. Returns a warning, if this report is not of what he has seen. */
async function comparedWithSeen(report, head) {
  const shelf = headShelf(report);
  const entries = report.log.filter((each) => each.kind === "handover");
  const handovers = await Promise.all(entries.map(digestOf));
  const { index } = report.log.at(-1);
  const seen = recall(shelf);
  const now = { index, head, turn: report.turn, handovers };
  if (!Array.isArray(seen?.handovers)) return void keep(shelf, now);
  if (!seen.handovers.every((each) => handovers.includes(each))) {
    return handovers.every((each) => seen.handovers.includes(each))
      ? "This report is from a GM who has since been replaced. Give orders only from the new GM's reports."
      : "This report has one handover, and this browser has seen another: the game has two histories. " +
          "Keep both reports, and agree with the other players which to play.";
  }
  const undoes = entries.some((each, place) => each.index <= seen.index && !seen.handovers.includes(handovers[place]));
  const lost = undoes ? { turn: seen.turn, until: report.turn } : seen.lost;
  const shown = index === seen.index ? head : report.log.find((each) => each.index === seen.index + 1)?.prev;
  const forks = !undoes && shown && shown !== seen.head;
  if (undoes || (index > seen.index && !forks)) keep(shelf, { ...now, lost });
  if (lost && report.turn <= lost.until) {
    return (
      `This browser has seen a later log head, in the report of turn ${lost.turn}. The handover in this report leaves ` +
      "it out, so the new GM has undone play. Keep both reports, and tell the other players before you sign."
    );
  }
  return forks && `This report is of another history than that of turn ${seen.turn}, which this browser has seen.`;
}
