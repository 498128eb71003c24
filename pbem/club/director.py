"""Moves events on: starts them, pairs, calls for bids, creates games, takes results and finishes.

Every step is worked out afresh from the record and is one entry in it, and the record refuses a step that has been
taken. So a run can be killed anywhere. A game is made before its entry is, and is adopted if it is found without one.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from pbem.club import events, games
from pbem.club.club import Club
from pbem.club.competition import Competition, Fixture
from pbem.club.entries import Cause, Decision
from pbem.club.holidays import wait_for_holidays
from pbem.club.store import Task
from pbem.club.timers import Question, answer_due, bid_question, confirmation_question, round_ends
from pbem.club.words import say
from pbem.errors import Refusal
from pbem.host.alerts import Alert
from pbem.host.clock import outages
from pbem.host.deadlines.clocks import SeatClocks
from pbem.host.deadlines.schedule import DAY, HOUR
from pbem.host.deadlines.silence import FORFEITED, SILENCED
from pbem.host.deadlines.state import SILENT_TURNS, DeadlineState
from pbem.host.guard import stop_if_stale
from pbem.host.ledger import Ledger
from pbem.host.run import Run, cause_of
from pbem.host.survey import NESTED_GAMES
from pbem.judge.game import Game
from pbem.judge.interventions import end
from pbem.judge.status import game_status
from pbem.judge.stops import current_stop
from pbem.protocol.bids import sign_bid
from pbem.protocol.documents import digest
from pbem.protocol.records import DECLARED
from pbem.reports.times import span_in_words

SLOW_BY = DAY
"""At a round's end a player loses on time if he has used twice as much as his opponent, and this much more."""


class Director:
    def __init__(
        self, club: Club, run: Run, ledger: Ledger, log: Callable[[str], None], *, games_have_run: bool
    ) -> None:
        self._club, self._run, self._ledger, self._log = club, run, ledger, log
        self._games_have_run = games_have_run
        self._index = {entry.game: entry for entry in ledger.index.entries().values() if entry.role == "running"}
        self.alerts: list[Alert] = []
        self.touched_games = False

    def adopt_games(self) -> None:
        """Those that a killed run made, so that a change in a member reaches them too."""
        for event in list(self._club.history.events.values()):
            for fixture in event.open_fixtures:
                if fixture.game is None and games.has_folder(self._club, fixture) and not self._run.dry:
                    with suppress(Refusal):  # `move_on` tries again, and reports it
                        self._begin(fixture)

    def move_on(self) -> None:
        for name in [name for name, event in self._club.history.events.items() if not event.finished]:
            self._guarded(name, partial(self._advance, name))

    def _guarded(self, name: str, step: Callable[[], None]) -> None:
        try:
            step()
        except Exception as fault:  # noqa: BLE001 - a fault at one table stops no other, and the next run tries again
            self.alerts.append(Alert(f"club/{name}", f"{name} waits: {cause_of(fault)}", failure=True))

    def _event(self, name: str) -> Competition:
        """Afresh, since a failed operation has the record read again."""
        return self._club.history.events[name]

    def _fixture(self, place: Fixture) -> Fixture:
        return self._event(place.event).fixture(place.round, place.table)

    def _advance(self, name: str) -> None:
        if not self._event(name).started and not self._start(name):
            return
        fingerprints = {game: entry.fingerprint for game, entry in self._index.items()}
        while True:
            wait_for_holidays(self._club, self._event(name), fingerprints, outages(self._ledger), self._run.now)
            for fixture in self._event(name).open_fixtures:
                self._guarded(fixture.name, partial(self._advance_table, fixture))
            if self._event(name).open_fixtures or not self._next_round(name):
                return

    def _start(self, name: str) -> bool:
        club = self._club
        with club.operation(self._run.now):
            event = self._event(name)
            if event.places_left or event.finished or event.started:
                return event.started
            if absent := [each for each in event.entrants if each not in club.history.members]:
                text = f"{name} waits for {', '.join(absent)} to join. `pbem member invite` invites again."
                self.alerts.append(Alert(f"club/{name}/absent", text, 7 * DAY))
                return False
            events.start(club, name, self._run.now)
        return True

    def _next_round(self, name: str) -> bool:
        """Returns whether it paired one."""
        club = self._club
        with club.operation(self._run.now):
            event = self._event(name)
            club.store.set_state(f"holidays/{name}", None)
            if not event.is_over and not self._have_confirmed(event):
                return False
            if event.is_over:
                self._finish(event)
                return False
            tables, byes = event.next_pairings()
            number = len(event.rounds) + 1
            club.log("round", event=name, round=number, tables=[list(pair) for pair in tables], byes=byes)
            for member in () if event.is_single_game else (*byes, *(each for pair in tables for each in pair)):
                if member not in event.withdrawn:
                    club.later("round", member, event=name, round=number)
        self._log(f"{name}: pair round {number}")
        return True

    def _have_confirmed(self, event: Competition) -> bool:
        """Asks each person who is still in, and drops any whose time is up."""
        club, key, span = self._club, f"confirm/{event.name}", event.rules.confirm
        if not (span and event.rounds):
            return True
        if (asked := club.store.state(key)) is None:
            tables, byes = event.next_pairings()
            playing = {*byes, *(name for pair in tables for name in pair)} - event.withdrawn
            asked = {
                "time": club.now,
                "members": sorted(name for name in playing if not club.history.members[name].bot),
            }
            args = {"title": event.rules.title, "event": event.name, "time": span_in_words(span)}
            for name in asked["members"]:
                question = confirmation_question(event, name, club.now)
                club.store.add_task(Task("notice", name, {"code": "play_on", "args": args}, question.key))
        for name in list(asked["members"]):
            if name not in event.withdrawn and self._is_too_late(confirmation_question(event, name, asked["time"])):
                club.log("withdraw", event=event.name, member=name, cause="unconfirmed")
                club.tell(name, "unconfirmed", title=event.rules.title)
        asked["members"] = [name for name in asked["members"] if name not in event.withdrawn]
        club.store.set_state(key, asked if asked["members"] else None)
        return not asked["members"]

    def _finish(self, event: Competition) -> None:
        club = self._club
        club.log("finish", event=event.name, standings=event.standings())
        for key in ("scenario", "vacancy", "confirm"):
            club.store.set_state(f"{key}/{event.name}", None)
        if not event.is_single_game:
            for name in event.entrants:
                club.later("standings", name, event=event.name)
            export = f"`pbem event export {club.host.path} {event.name} -o DIR` writes it out for an audit"
            champion = event.champion or "nobody"
            club.later("gm", "", text=f"{event.name} is over, and {champion} has won. {export}.")
            self._log(f"{event.name}: finish, with {champion} first")

    def _is_too_late(self, question: Question) -> bool:
        due = answer_due(self._club, self._ledger, question)
        return self._run.fetched and due is not None and self._run.now >= due

    def _advance_table(self, place: Fixture) -> None:
        club = self._club
        if self._fixture(place).is_bidding:
            self._take_bids(place)
        fixture = self._fixture(place)
        if fixture.game is None and not fixture.is_bidding:
            self._begin(fixture)
        fixture = self._fixture(place)
        if fixture.game is None or (fixture.rulings and not games.has_folder(club, fixture)):
            with club.operation(self._run.now):
                fixture = self._fixture(place)
                self._rule_if_due(fixture, None)
                if decision := self._event(place.event).ruled(fixture):
                    self._take(fixture, None, decision)
            return
        entry = self._index.get(fixture.game)
        must_end = fixture.rulings or club.history.sides_gone(fixture) or self._round_is_over(fixture)
        if not entry or entry.finished or must_end:
            self._settle(fixture)
        elif club.host.file.club.stand_ins and self._event(place.event).is_single_game and self._games_have_run:
            self._note_vacancies(fixture, entry.fingerprint)

    def _take_bids(self, place: Fixture) -> None:
        """A bot answers at once, and a person is called."""
        club, key = self._club, f"call/{place.name}"
        with club.operation(self._run.now):
            fixture = self._fixture(place)
            while fixture.auction and fixture.is_bidding and not club.history.sides_gone(fixture):
                name, mail_key = fixture.auction.to_bid, f"{key}/{fixture.after}"
                if club.history.members[name].bot:
                    bid = sign_bid(events.call_for_bid(club, fixture), *fixture.auction.least_move, club.bot_key(name))
                    club.log("bid", **fixture.place, bid=bid)
                elif (question := bid_question(club, fixture)) is None:
                    club.store.set_state(key, {"after": fixture.after, "time": club.now})
                    club.store.add_task(Task("call", name, {**fixture.place, "after": fixture.after}, mail_key))
                    return
                elif self._is_too_late(question):
                    club.log("bid", **fixture.place, bid=None)
                    self._log(f"{place.name}: take the silence of {name} as his bid")
                else:
                    return

    def _begin(self, fixture: Fixture) -> None:
        club, run = self._club, self._run
        if run.dry and not (fixture.rulings or club.history.sides_gone(fixture)):
            self._log(f"{fixture.name}: begin its game")
        if run.dry or (fixture.auction and not fixture.auction.settled):
            return
        if not games.has_folder(club, fixture):
            # The first run after an upgrade from 0.1.0 would take a game in a subfolder for a parked copy.
            if fixture.rulings or club.history.sides_gone(fixture) or self._ledger.recall(NESTED_GAMES) == "hold":
                return
            games.create(club, self._event(fixture.event), fixture, run.now)
        with games.game_of(club, fixture, "peek") as game, club.operation(run.now):
            club.log("game", **fixture.place, game=game.id)
            club.store.set_state(f"call/{fixture.name}", None)
            for name in fixture.pair:
                if club.member_is_away(name):
                    club.later("holiday", name, game=game.id)
        self.touched_games = True
        self._log(f"{fixture.name}: begin the game of {' and '.join(fixture.pair)}")

    def _round_is_over(self, fixture: Fixture) -> bool:
        """Only once the games have had the mail that came in time."""
        if not (self._games_have_run and self._run.fetched and self._event(fixture.event).rules.round_length):
            return False
        ends = round_ends(self._club, self._event(fixture.event), outages(self._ledger))
        return ends is not None and self._run.now >= ends

    def _settle(self, place: Fixture) -> None:
        """A ruling ends the game, and a game that was declared gets a ruling. Then the result is taken."""
        club, run = self._club, self._run
        with games.game_of(club, place, "read" if run.dry else "write") as game:
            stop_if_stale(game, self._ledger, run.now, only_in_memory=run.dry)
            with game.store.reading():
                if current_stop(game.store):
                    return  # the run of that game tells the GM
            if game_status(game).position.outcome is None:
                with club.operation(run.now):
                    self._rule_if_due(self._fixture(place), game)
                fixture = self._fixture(place)
                if run.dry or not fixture.rulings:
                    return
                ruling = fixture.rulings[-1]
                winners = [side for side, name in fixture.players.items() if name == ruling.winner]
                end(game, winners, ruling.reason, run.now)
                self.touched_games = True
            with club.operation(run.now), game.store.reading():
                self._take(self._fixture(place), digest(game.store.head()), self._decision(self._fixture(place), game))

    def _decision(self, fixture: Fixture, game: Game) -> Decision:
        event, outcome = self._event(fixture.event), game.position().outcome
        assert outcome is not None
        if outcome.reason == DECLARED and not fixture.rulings:
            forfeit, winners = game.store.state(FORFEITED), outcome.winners
            winner = fixture.players[winners[0]] if len(winners) == 1 else None
            self._rule(
                fixture, winner, not (winner or forfeit), "clock" if forfeit else "gm", game.store.head()["reason"]
            )
        return event.ruled(fixture) or event.decide(fixture, outcome, game.margin())

    def _rule_if_due(self, fixture: Fixture, game: Game | None) -> None:
        if fixture.rulings:
            return
        if gone := self._club.history.sides_gone(fixture):
            winner = next((name for side, name in fixture.players.items() if side not in gone), None)
            reason = say("rulings", "withdrawal", members=[fixture.holders[side] for side in gone])
            self._rule(fixture, winner, False, "withdrawal", reason)
        elif self._round_is_over(fixture):
            winner, reason = self._adjudicate(fixture, game) if game else (None, say("rulings", "not_begun"))
            self._rule(fixture, winner, winner is None, "round-end", reason)

    def _adjudicate(self, fixture: Fixture, game: Game) -> tuple[str | None, str]:
        """Against a player who was much the slower; or else by the score, if the rules keep one."""
        clocks, seats = SeatClocks.of(game, self._run.host.schedule_of(game)), game.genesis.seats
        used = {
            name: max(clocks.total(seat) for seat in seats if seats[seat].side == side)
            for side, name in fixture.players.items()
        }
        quick, slow = sorted(used, key=used.__getitem__)
        facts = {
            "quick": quick,
            "slow": slow,
            "less": span_in_words(used[quick] // HOUR * HOUR),
            "more": span_in_words(used[slow] // HOUR * HOUR),
        }
        if used[slow] > 2 * used[quick] + SLOW_BY:
            return quick, say("rulings", "slow", **facts)
        leads = game.referee.leads(game.last_state()) or {}
        leader = next((name for side, name in fixture.players.items() if leads.get(side, 0) > 0), None)
        return leader, say("rulings", "ahead" if leader else "level", leader=leader, **facts)

    def _rule(self, fixture: Fixture, winner: str | None, tie: bool, cause: Cause, reason: str) -> None:
        self._club.log(
            "ruling", **fixture.place, winner=winner, tie=tie, cause=cause, reason=events.public_reason(reason)
        )

    def _take(self, fixture: Fixture, head: str | None, decision: Decision) -> None:
        club = self._club
        ratings = club.history.ratings_after(fixture, decision)
        club.log("result", **fixture.place, head=head, decision=decision.model_dump(), ratings=ratings)
        club.store.set_state(f"call/{fixture.name}", None)
        for name in fixture.holders.values():
            club.later("result", name, **fixture.place, rating=ratings.get(name), head=club.history.head)
        self._log(f"{fixture.name}: take its result")

    def _note_vacancies(self, fixture: Fixture, fingerprint: str) -> None:
        """A side is abandoned while its player is silent, or a bot has it for his silence."""
        club, key = self._club, f"vacancy/{fixture.event}"
        with club.store.reading():
            if club.store.state(key, {}).get("fingerprint") == fingerprint:
                return
        with games.game_of(club, fixture, "peek") as game, game.store.reading():
            missed, holders, files = DeadlineState.of(game).missed, game.store.roster.holders(), game_status(game).files
            seats = [seat for seat in game.store.state(SILENCED, []) if holders[seat].bot]
            seats += [seat for seat, turns in missed.items() if turns >= SILENT_TURNS and seat not in files]
            seated = game.store.state(games.MEMBERS)
            sides = {side for seat in seats if seated[seat] == fixture.holders[side := game.genesis.seats[seat].side]}
        with club.operation(self._run.now):
            club.store.set_state(key, {"event": fixture.event, "sides": sorted(sides), "fingerprint": fingerprint})
