// All that a report's signature covers, for the fixed desk, which has no page of the GM's around it and trusts none.

const sideName = (id, { view }, genesis) =>
  view.sides?.find?.((side) => side.id === id)?.name ??
  Object.values(genesis.seats).find((seat) => seat.side === id)?.name ??
  id;

function outcomeInWords(report, genesis) {
  const last = report.log.at(-1);
  const { winners, reason } = report.log.findLast((entry) => entry.outcome)?.outcome ?? {};
  if (!winners) return null;
  const ours = winners.includes(genesis.seats[report.seat].side);
  const names = listing(winners.map((id) => sideName(id, report, genesis)));
  const how = last.kind === "end" ? "as declared by the GM" : `decided by ${fieldName(reason)}`;
  return winners.length ? `You have ${ours ? "won" : "lost"}. Victory to ${names}, ${how}.` : `Nobody has won, ${how}.`;
}

/** Whether the consent in a `seat` entry cites the last turn before it, or anything since. */
function isAgreed(entry, log) {
  if (!entry.consent) return false;
  for (let each = entry; ["join", "seat", "handover"].includes(each?.kind);) {
    if (each.prev === entry.consent.head) return true;
    each = log.find(({ index }) => index === each.index - 1);
  }
  return false;
}

/** Whether the key that held a seat before that entry was the GM's own, or came without its first player's consent. */
function isImposed(seat, entry, log) {
  let { key: rightful, gm_holds: isHeld } = log[0].seats[seat];
  let imposed = false;
  for (const each of log.filter((each) => each.seat === seat && each.index < entry.index)) {
    imposed = !((!imposed && isAgreed(each, log)) || rightful === null || rightful === each.key);
    [rightful, isHeld] = [imposed ? rightful : each.key, each.gm_holds];
  }
  return imposed || isHeld;
}

const NEW_KEY_REASON = "The player asked for a new key, and answered the invitation that was mailed to his address.";

function interventionInWords(entry, log) {
  if (entry.kind === "seat" && entry.reason === NEW_KEY_REASON && entry.key && !entry.gm_holds && !entry.consent) {
    return (
      `The seat ${entry.seat} has a new key. The GM says that its player asked for one by mail or link. ` +
      "The old key did not sign for it, so only that player can confirm this."
    );
  }
  if (entry.unconfirmed?.length) {
    return `The new GM forced turn ${entry.turn} WITHOUT fresh orders from ${listing(entry.unconfirmed)}.`;
  }
  const seats = Object.keys(log[0].seats);
  const agreed = seats.filter((seat) => [entry.consent, entry.consents].flat().some((each) => each?.seat === seat));
  const lacking = seats.filter((seat) => !agreed.includes(seat));
  const doubted = agreed.filter((seat) => isImposed(seat, entry, log));
  const consent = lacking.length
    ? `WITHOUT the consent of ${listing(lacking)}`
    : "with a consent from the key of each seat";
  const keysConsent = isAgreed(entry, log) ? "with that key's" : entry.consent ? "on a STALE" : "WITHOUT that key's";
  const by = { gm: "by the old GM's signature", deputy: "by his deputy's takeover" }[entry.warrant?.by] ?? consent;
  const words = {
    seat: `The GM took the seat ${entry.seat} from its key, ${keysConsent} consent.`,
    rewind: `The GM used turn ${entry.turn} to put the game back as it was after turn ${entry.to}, ${consent}.`,
    handover: `The game has passed to another GM, ${by}.`,
    end: "The GM ended the game.",
  }[entry.kind];
  const doubt = doubted.length
    ? ` The key of ${listing(doubted)} was the GM's own, or was put in WITHOUT consent.`
    : "";
  return words && `${words}${doubt} His reason: ${visible(entry.reason)}`;
}

function eventLine(event, view, editor) {
  const { code = "event", rolls = [], ...facts } = event;
  const words = editor?.news?.(event, view) || `${fieldName(code)}: ${inWords(facts, {})}.`;
  const roll = ({ label, dice, stream }) =>
    `${label.split("/").at(-1)} ${dice.join(" ")}${stream === "open" ? "" : " (sealed)"}`;
  return h("li", capital(words), rolls.length > 0 && h("span.desk-hint", ` Dice: ${rolls.map(roll).join("; ")}`));
}

/** A fold that is filled only once it is opened, for a view can be large. */
function lazyFold(title, content) {
  let shown = null;
  return () => el("details", { ontoggle: () => (shown ??= content()) }, h("summary", title), shown);
}

/** Returns a function that describes them. A view that cannot be told must not hide what the checks found. */
function signedFacts(report, genesis, editor) {
  const asText = lazyFold("All that is signed, as text", () => h("pre.desk-news", asFile(report)));
  try {
    const told = factsInWords(report, genesis, editor);
    return () => h("div", told(), asText());
  } catch {
    return () => h("div", note("The desk cannot put this report into words."), asText());
  }
}

function factsInWords(report, genesis, editor) {
  const { view } = report;
  const nameOf = (seat) => genesis.seats[seat]?.name ?? seat;
  const outcome = outcomeInWords(report, genesis);
  const interventions = [...(report.rewinds ?? []), ...report.log].flatMap(
    (entry) => interventionInWords(entry, report.log) ?? [],
  );
  const close = report.log.find((entry) => entry.kind === "close" && entry.turn === report.turn);
  const silent = Object.keys(close?.orders ?? {}).filter((seat) => !close.orders[seat]);
  const letter = ({ from, to, text }) => [
    hint(`Press from ${nameOf(from)}, to ${listing(to.map(nameOf))}`),
    el("blockquote", { dir: "auto" }, text),
  ];
  const headlines = editor?.headlines?.(view) ?? [];
  const notable = view.events.filter((event) => editor?.isNews?.(event) ?? true);
  const eventList = (events) =>
    h(
      "ul",
      events.map((event) => eventLine(event, view, editor)),
    );
  const byName = ({ name, ...rest }) => [name, inWords(rest, {})];
  const forces = () => editor?.forces?.(view) ?? [view.ships ?? [], view.contacts ?? []].flat().map(byName);
  const head = h(
    "div",
    outcome && note(h("b", outcome)),
    interventions.map((words) => h("p.desk-alarm", h("b", "Intervention. "), words)),
    silent.length > 0 && note(`The GM had no orders from ${listing(silent.map(nameOf))}, so defaults were used.`),
    report.resigned?.length > 0 && note(`Resigned: ${listing(report.resigned.map(nameOf))}.`),
    report.press.map(letter),
    h("h3", report.turn ? `The news of turn ${report.turn}` : "Before turn 1"),
    view.about && !report.turn && h("p", view.about),
    headlines.length > 0 && h("p", h("b", headlines.join(" "))),
    report.turn > 0 && notable.length > 0 && h("div.desk-news", eventList(notable)),
    report.turn > 0 && !(headlines.length || notable.length) && hint("There is nothing to tell."),
  );
  const folds = [
    lazyFold("Ships and damage", () =>
      h(
        "ul",
        forces().map(([name, words]) => h("li", h("b", `${name}: `), words)),
      ),
    ),
    lazyFold("Every event, with its dice", () => eventList(view.events)),
  ];
  const named = (id) => capital(sideName(id, report, genesis));
  const score = Array.isArray(view.score)
    ? view.score.map(({ side, lost, points }) => `${named(side)} has lost ${lost} of ${points} points.`)
    : Object.entries(view.score ?? {}).map(([side, points]) => `${named(side)}: ${inWords(points, {})} points.`);
  return () =>
    h(
      "div",
      head,
      hint(score.join(" ")),
      folds.map((fold) => fold()),
    );
}
