// A club's papers: its invitation, which a member answers once with his key, and its calls to bid for sides.

const JOINING_A_CLUB = {
  action: "Join the club",
  answer: (club, name) => ({ format: "pbem-enrolment/1", club, name }),
  next: "A welcome comes in return.",
};
const MOST_HALF_POINTS = 100;

/** Checks the paper. To the key panel, a member is as a seat and his club as its game. */
async function clubKeys(paper, name, wanted, server) {
  if ((await digestOf(paper.genesis)) !== paper.club || !(await isSignedBy(paper, paper.genesis.key))) {
    throw new Refusal("This is not as the club sent it: its signature is false.");
  }
  const seat = { game: paper.club, seat: name, token: paper.token, reply_to: paper.reply_to };
  const keys = new KeyPanel(seat, { title: paper.genesis.title, seats: { [name]: { name } } }, wanted, server);
  await keys.recall();
  return keys;
}

async function openMembership(invitation, { server }) {
  const keys = await clubKeys(invitation, invitation.name, null, null);
  const kind = invitation.new_key ? { ...JOINING_A_CLUB, action: "Make my new key" } : JOINING_A_CLUB;
  const joining = new Joining(keys.paper, keys, await newKey(), server, kind);
  const words = invitation.new_key
    ? `This gives ${invitation.name} a new key, here and in every game. The old one stops working.`
    : `You are invited to be ${invitation.name} in this club. One key will serve for all your games.`;
  return { body: () => h("div", h("h2", invitation.title), note(h("b", words)), joining.view()) };
}

class Bidding {
  fault = null;
  answer = null;
  busy = false;

  constructor(call, keys, server) {
    const last = call.bids.at(-1);
    Object.assign(this, { call, keys, server, last });
    [this.side, this.halves] = last ? [last.side, last.half_points + 1] : [call.sides[0].id, 0];
  }

  nameOf = (id) => this.call.sides.find((side) => side.id === id).name;
  pointsOf = (halves) => counted(halves / 2, "point");

  /** With neither a side nor points, it accepts. */
  async send(side, half_points) {
    const { club, event, round, table, member, after, reply_to } = this.call;
    const bid = { format: "pbem-bid/1", club, event, round, table, member, after, side, half_points };
    this.busy = true;
    await attempt(this, async () => {
      const paper = await signed(bid, this.keys.key);
      try {
        if (this.server) return location.replace(await this.server.join(paper));
      } catch (fault) {
        if (!(fault instanceof Unreachable)) throw fault;
        this.fault = fault.message;
      }
      this.answer = new Dispatch(paper, reply_to, `Bid in ${event}`, `${event}-bid.json`);
    });
    this.busy = false;
  }

  choices() {
    const { call, last, side, halves } = this;
    const ready = { class: "desk-main", disabled: !this.keys.key || this.busy };
    const other = last && call.sides.find((each) => each.id !== last.side).name;
    const amounts = span(last ? last.half_points + 1 : 0, MOST_HALF_POINTS).map((each) => [each, this.pointsOf(each)]);
    const sides = call.sides.map((each) => [each.id, each.name]);
    return h(
      "div",
      last && row(button(`Accept, and play ${other}`, () => this.send(null, null), ready)),
      amounts.length > 0 &&
        group(
          last ? "Or raise" : "Your bid",
          !last && choice("Side", sides, side, (chosen) => (this.side = chosen)),
          choice("Points that you give up", amounts, halves, (chosen) => (this.halves = chosen)),
          row(button(`Bid ${this.pointsOf(halves)} for ${this.nameOf(side)}`, () => this.send(side, halves), ready)),
        ),
    );
  }

  /** Only the server knows the time, which a holiday or an outage moves. */
  deadline() {
    const silence = this.last ? "you have accepted" : `you have bid 0 points for ${this.call.sides[0].name}`;
    return this.server?.due && h("p", `Answer by ${this.server.due}. If you do not, ${silence}.`);
  }

  view() {
    const { call, server } = this;
    const said = (bid) => h("li", `${bid.member} bids ${this.pointsOf(bid.half_points)} to play ${this.nameOf(bid.side)}.`);
    return h(
      "div",
      h("h2", `${call.title}: ${call.member} v ${call.opponent}`),
      note(h("b", "It is your turn to bid for sides."), " Whoever gets the side gives the points to his opponent."),
      h("ul", call.bids.map(said)),
      this.deadline(),
      this.fault && alarm(this.fault),
      this.choices(),
      this.answer && this.answer.view(),
      this.keys.view(),
      server?.urls.home && h("p", el("a", { href: server.urls.home }, "Back to your page")),
    );
  }
}

async function openAuction(call, { server }) {
  const bidding = new Bidding(call, await clubKeys(call, call.member, call.key, server), server);
  return { body: () => bidding.view() };
}
