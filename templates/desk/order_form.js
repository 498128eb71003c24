// The form for a turn's orders: the ruleset's editor or text, press, the read-back, and the way to send them.

class OrderForm {
  loading = { fault: null, notice: null };

  constructor(draft, keys, server) {
    Object.assign(this, { draft, server, editor: draft.editor });
    this.sender = server ? new ByServer(draft, keys, server) : new ByMail(draft, keys);
    this.check = server && new LiveCheck(server);
    this.resumed = draft.isChanged;
  }

  /** Changes the draft wholesale. `change` may return a sentence about it. */
  replace(change) {
    Object.assign(this.loading, { notice: null });
    return attempt(this.loading, async () => (this.loading.notice = await change()));
  }

  startAgain() {
    this.replace(() => this.draft.displace(() => this.draft.takeStanding(this.sender.standing)));
  }

  async suggest() {
    const { orders } = await this.server.ask(this.server.urls.suggest);
    this.draft.displace(() => this.draft.takeOrders(orders));
  }

  view() {
    const { draft, server, loading } = this;
    let paper, fault;
    try {
      paper = draft.document();
    } catch (refusal) {
      fault = refusal.message;
    }
    const checked = this.check?.of(paper);
    const form = h(
      "div",
      this.origin(),
      server?.urls.suggest && row(button("Suggest orders", () => this.replace(() => this.suggest()))),
      this.writing({ forecast: checked?.forecast, problems: checked?.problems, teaching: server?.teaches }),
      row(
        draft.work.text === null &&
          button("Edit these orders as text", () => (draft.work.text = JSON.stringify(draft.orders(), null, 2))),
        !server?.keyless && fileButton("Load orders from a file", (file) => this.replace(() => draft.load(file))),
        draft.kept.displaced && button("Bring back my draft", () => draft.undo()),
        draft.isChanged && button("Start again", () => this.startAgain()),
      ),
      loading.notice && note(loading.notice),
      loading.fault && alarm(loading.fault),
      this.extras(),
      h("h3.desk-onward", button(server?.keyless ? "Read and send" : "Read and sign", scrollToReading)),
      paper ? this.reading(paper, checked) : alarm(fault),
      this.sender.view(Boolean(paper)),
    );
    draft.shelve();
    return form;
  }

  /** Where the orders on show come from. */
  origin() {
    const { standing, isOvertaken } = this.sender;
    if (standing && isOvertaken) {
      return h(
        "div.desk-alarm",
        "Other orders have been accepted since you began this draft. Sending it replaces them.",
        row(button("Show the orders that stand", () => this.startAgain())),
      );
    }
    if (standing) return hint("You have sent orders for this turn. The desk starts from those.");
    if (!this.server && this.draft.kept.signed) return hint("You have signed orders for this turn on this device.");
    return this.resumed && hint("The desk has kept the orders that you were writing.");
  }

  writing(aids) {
    const { draft } = this;
    const { work } = draft;
    if (work.text === null) return h("div", this.editor.view(work.plan, ...draft.known, aids));
    return h(
      "section",
      this.editor &&
        !work.plan &&
        note(
          "This file has no choices that the desk can offer. To click your orders, open the .html report that " +
            "came in the same mail.",
        ),
      field(
        "Orders, as JSON",
        el("textarea.desk-json", {
          rows: 14,
          value: work.text,
          oninput: (event) => (work.text = event.target.value),
          ...VERBATIM,
        }),
      ),
      !this.server &&
        hint(
          "The desk does not check typed orders against the rules. The GM's receipt will say whether they are legal.",
        ),
      row(
        draft.canTakeText && button("Take the text into the controls", () => this.replace(() => draft.takeText())),
        work.plan &&
          button("Drop the text, and go back to the controls", () =>
            this.replace(() => draft.displace(() => (work.text = null))),
          ),
      ),
    );
  }

  extras() {
    const { work, facts, report } = this.draft;
    const resign = checkbox("Resign this seat", work.resign, (wish) => (work.resign = wish));
    if (this.server?.keyless) return h("div", resign);
    const others = Object.entries(facts.genesis.seats)
      .filter(([id]) => id !== report.seat)
      .map(([id, seat]) => [id, seat.name]);
    const letter = (each) => [
      picker("To", others, each.to, (to) => (each.to = to), "Choose…"),
      field(
        "Message",
        el("textarea", { rows: 3, value: each.text, oninput: (event) => (each.text = event.target.value) }),
      ),
    ];
    return h(
      "div",
      h("h3", "Press and the rest"),
      lines("Letter", work.press, letter, () => ({ to: others.length === 1 ? [others[0][0]] : [], text: "" })),
      checkbox("Wait for the deadline, even if all orders are in", work.wait, (wish) => (work.wait = wish)),
      resign,
    );
  }

  warnings() {
    const { work, known } = this.draft;
    if (work.text === null) return this.editor.warnings(work.plan, ...known);
    try {
      return this.editor.warnings(this.editor.planFrom(this.draft.orders(), ...known), ...known);
    } catch {
      return []; // the editor cannot follow the text, which is then left to the judge
    }
  }

  forecast(orders) {
    if (!this.draft.work.plan || !this.editor.forecast) return null;
    try {
      return panel("What your ships will do", this.editor.forecast(orders, ...this.draft.known));
    } catch (fault) {
      return fault instanceof Refusal && note(fault.message);
    }
  }

  reading(paper, checked) {
    const forecast = this.forecast(paper.orders);
    return h(
      "div",
      forecast,
      !this.server?.keyless && readBack(paper, this.draft.report.view, this.editor),
      h(
        "div",
        this.warnings().map((words) => h("p.desk-alarm", words)),
      ),
      this.server && judgesCheck(checked, this.server.keyless && !forecast),
    );
  }
}

const scrollToReading = ({ target }) => target.closest("h3").nextElementSibling.scrollIntoView();

const problemLine = ({ severity, text }) =>
  h("p.desk-alarm", h("b", severity === "error" ? "Error: " : "Warning: "), text);

/** His reading is folded away, unless there is no other to read. */
function judgesCheck(checked, isOnlyReading) {
  const { fault, problems, read_back, forecast } = checked ?? {};
  const sentences = [...(read_back ?? []), ...(forecast ?? []).filter(({ own }) => own).map(({ text }) => text)];
  const finding = () => (problems.length ? h("div", problems.map(problemLine)) : hint("✓ He finds nothing wrong."));
  return panel(
    "The judge's check",
    !checked ? hint("Checking…") : fault ? hint(fault) : finding(),
    h(
      isOnlyReading ? "div" : "details",
      h(isOnlyReading ? "p" : "summary", "How he reads them"),
      h(
        "ul",
        sentences.map((words) => h("li", words)),
      ),
    ),
  );
}
