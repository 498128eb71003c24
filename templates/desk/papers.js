// What the desk shows for each kind of paper. Each gives {body, top}: functions that describe the desk, and what
// belongs above all else on the page.

async function identity(paper, genesis) {
  const gm = await fingerprintOf(termAt(logOf(paper, genesis)).gm_key);
  return h(
    "details",
    h("summary", "The game's id, to compare once with the other players"),
    h("p", "Game ", h("code", paper.game)),
    h("p", "Key of the GM ", h("code", gm)),
  );
}

function verdict({ faults, dice }) {
  if (faults.length) {
    return el(
      "div.desk-alarm",
      { role: "alert" },
      h("b", "The GM signed this report, and it is false."),
      h(
        "ul",
        faults.map((fault) => h("li", fault)),
      ),
      "Keep the file, which is the proof, and show it to the other players.",
    );
  }
  const rolled = dice ? `, and ${counted(dice, "open die", "open dice")}` : "";
  return hint(
    `✓ Checked in the signed data: the GM's signature, the open seed, the log's commitment to your view${rolled}. ` +
      "A page's own words and drawings are not signed: “pbem verify” compares them with that data.",
  );
}

/** Follows the game from a served page: to the next report, unless that would leave orders behind that were never sent. */
function follow(report, facts, server, form) {
  const wasLatest = server.status.turn === report.turn;
  server.watch(async () => {
    const { turn, head } = server.status;
    await form?.sender.heed();
    if (!wasLatest || head === facts.head || form?.draft.isChanged) return;
    if (turn > report.turn && form?.sender.receipt && !server.keyless)
      keep(`accepted/${seatIn(report)}`, turn, "sessionStorage");
    if (turn === report.turn) return document.activeElement.matches("input, select, textarea") || location.reload();
    history.scrollRestoration = "manual";
    location.replace(server.urls.latest);
  });
}

/** Why orders from this report would come too late, if it is known that they would. */
function staleness(report, server) {
  const newest = server ? server.status.turn : newestTurn(report);
  const latest = server && el("a", { href: server.urls.latest }, "Open the latest report.");
  if (server?.status.over && newest === report.turn) return [h("b", "The game has ended. "), latest];
  if (newest <= report.turn) return null;
  const words = `This is an old report: turn ${report.turn + 1} has been played. `;
  return [h("b", words), latest || `Open your report of turn ${newest}.`];
}

/** With no keys in play there is nothing to check, and the browser need not be able to. */
function localFacts(report, { status }) {
  const entry = report.log.findLast((each) => each.awaiting);
  return { genesis: report.log[0], faults: [], head: status.head, seatKey: "none", ...stateOfPlay(report, entry) };
}

/** `alone` is whether the desk is a page of its own, with no report around it to say whose turn this is. */
async function openReport(report, offer, { editors, alone, server }) {
  const facts = server?.keyless ? localFacts(report, server) : await checkedReport(report);
  const { genesis } = facts;
  const editor = editors.get(genesis.ruleset);
  noteTurn(report);
  const keys = new KeyPanel(report, genesis, facts.seatKey, server);
  if (facts.seatKey && !server?.keyless) await keys.recall();
  const form =
    facts.awaited && facts.seatKey ? new OrderForm(new Draft(report, facts, offer, editor), keys, server) : null;
  if (server) {
    await form?.sender.heed();
    follow(report, facts, server, form);
  }
  const justAccepted = recall(`accepted/${seatIn(report)}`, "sessionStorage") === report.turn;
  keep(`accepted/${seatIn(report)}`, null, "sessionStorage");
  const about = alone && [signedFacts(report, genesis, editor), await identity(report, genesis)];
  const due = report.deadline ? ` by ${timeInWords(report.deadline * 1000)}, your time` : "";
  const cautions = (facts.cautions ?? []).map((words) => alarm(words));
  let insists = false;
  const stale = () => !facts.over && staleness(report, server);

  const oldOrders = () =>
    h(
      "section",
      h("p.desk-alarm", stale()),
      form.draft.isChanged && [hint("This is the draft that you left here."), h("pre", form.draft.essence())],
      !server && row(button("Write orders here all the same", () => (insists = true))),
    );
  const noOrders = facts.over
    ? "The game is over."
    : facts.awaited
      ? "This seat has no key yet: answer its invitation first."
      : `Turn ${report.turn + 1} takes no orders from you.`;
  const isLate = () => !server && report.deadline && report.deadline * 1000 < Date.now();
  const body = () =>
    h(
      "div",
      alone && h("h2", `${genesis.title}: ${genesis.seats[report.seat].name}`),
      alone && [facts.faults.length > 0 && verdict(facts), cautions],
      alone && form && !stale() && note(h("b", `Your orders for turn ${report.turn + 1} are awaited${due}.`)),
      alone && !form && note(noOrders),
      alone && [about[0](), about[1]],
      !alone && facts.faults.length > 0 && verdict(facts),
      form &&
        !stale() &&
        isLate() &&
        note("The deadline of this report has passed. Look in your mail for a newer one."),
      !form ? !alone && note(noOrders) : stale() && !insists ? oldOrders() : form.view(),
      !facts.faults.length && !server?.keyless && verdict(facts),
    );
  const top = () => [
    cautions,
    facts.faults.length > 0 && verdict(facts),
    stale() && h("p.desk-alarm.desk-stale", stale()),
    form?.sender.receipt &&
      !stale() &&
      h(
        "p.desk-note.desk-sent",
        h("b", `✓ The judge has your orders for turn ${report.turn + 1}.`),
        ` You can still change them. ${form.sender.waiting()}`,
      ),
    justAccepted && hint(`✓ Your orders for turn ${report.turn} were accepted, and played.`),
    !form && keys.fault && alarm(keys.fault),
  ];
  return { body, top };
}

function openPaper({ paper, offer }, page) {
  if (paper?.format === "pbem-report/1") return openReport(paper, offer, page);
  if (paper?.format === "pbem-invitation/1" && page.alone) return openInvitation(paper, page);
  if (paper?.format === "pbem-membership/1" && page.alone) return openMembership(paper, page);
  if (paper?.format === "pbem-auction/1" && page.alone) return openAuction(paper, page);
  const what = typeof paper?.format === "string" ? `a ${paper.format.slice(0, 40)} file` : "some other JSON";
  throw new Refusal(`This desk opens reports and invitations, and this is ${what}.`);
}
