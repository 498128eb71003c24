// The server that this page came from, if it came from one. It says so in the page, with the paths to ask.

const POLL = { usual: 5000, atOnce: 50, eager: 1000, eagerFor: 10000 }; // milliseconds, like the next two
const CHECK_AFTER = 300;
const ANSWER_WITHIN = 20000;

/** A served page that was saved to disk acts as a mailed one. */
function serverOfPage() {
  const block = document.querySelector("head > #pbem-server");
  return block && !isOnDisk() ? new Server(JSON.parse(block.textContent)) : null;
}

class Server {
  /** Why the status is not being kept up, if it is not. */
  silence = null;
  eagerUntil = 0;
  /** Counts what is sent, so that a status which was asked for earlier is not taken for news. */
  sendings = 0;

  constructor({ mode, urls, status, new_key, teaches, due }) {
    Object.assign(this, { keyless: mode === "keyless", urls, status, teaches, due, replacesKey: new_key === true });
    this.clockLag = status ? status.now - Date.now() : 0;
  }

  /** A POST if there is a body. `alsoGood` is a status besides 200 that carries an answer. */
  async ask(path, body, alsoGood) {
    const post = body && {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
    };
    const response = await fetch(path, { ...post, signal: AbortSignal.timeout(ANSWER_WITHIN) }).catch(() => null);
    const answer = await response?.json().catch(() => null);
    const status = response?.status ?? 0;
    if (answer && (status === 200 || status === alsoGood)) return answer;
    if (status === 404) throw new DeadLink("This link no longer works. Use the one in your newest mail.");
    if (status >= 400 && status < 500) throw new Refusal(answer?.error ?? `The server refused this (error ${status}).`);
    throw new Unreachable(answer?.error ?? "The server does not answer.");
  }

  async join(paper) {
    return (await this.ask(this.urls.send, paper)).next;
  }

  async newKey() {
    return (await this.ask(this.urls.new_key, {})).message;
  }

  async send(paper) {
    this.sendings++;
    const receipt = await this.ask(this.urls.send, paper, 422).finally(() => this.sendings++);
    this.eagerUntil = Date.now() + POLL.eagerFor;
    this.pollSoon(this.keyless ? POLL.atOnce : POLL.eager);
    return receipt;
  }

  /** Calls `heed` with each status from now on, for as long as the page is looked at. */
  watch(heed) {
    this.heed = heed;
    document.addEventListener("visibilitychange", () => this.poll());
    this.pollSoon();
  }

  pollSoon(after = Date.now() < this.eagerUntil ? POLL.eager : POLL.usual) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.poll(), after);
  }

  async poll() {
    if (document.hidden) return;
    const { sendings } = this;
    let isDead = false;
    try {
      const status = await this.ask(this.urls.status);
      this.silence = null;
      if (sendings === this.sendings) this.status = status;
    } catch (fault) {
      this.silence = fault.message;
      isDead = fault instanceof DeadLink;
    }
    if (!this.status.over && !isDead) this.pollSoon();
    await this.heed();
    redraw();
  }
}

/** The judge's own check of a draft, asked for once the player has paused, and never two at a time. */
class LiveCheck {
  wanted = null;
  answered = { draft: null };

  constructor(server) {
    this.server = server;
  }

  /** {problems, read_back, forecast} or {fault}; or null while the answer for this very draft is awaited. */
  of(draft) {
    if (!same(draft, this.wanted)) {
      this.wanted = draft;
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.ask(), CHECK_AFTER);
    }
    return same(draft, this.answered.draft) ? this.answered : null;
  }

  async ask() {
    const draft = this.wanted;
    if (this.asking || !draft || same(draft, this.answered.draft)) return;
    this.asking = true;
    const answer = await this.server.ask(this.server.urls.check, draft).catch((fault) => ({ fault: fault.message }));
    Object.assign(this, { answered: { ...answer, draft }, asking: false });
    redraw();
    if (draft !== this.wanted) this.timer = setTimeout(() => this.ask(), CHECK_AFTER);
  }
}
