"""The full audit: the game is played again from the reveal and the signed orders."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

from pbem.audit.history import History
from pbem.audit.verdict import Failure
from pbem.errors import BadSignature, Refusal, errors_in
from pbem.protocol.canon import Document, canon
from pbem.protocol.documents import ORDERS, digest, of_format, verify
from pbem.protocol.orders import SignedOrders, check_size
from pbem.protocol.records import Close, Reveal, Turn
from pbem.protocol.seeds import earlier_seed, scenario_commitment
from pbem.referee.turn import Referee, Table, turn_dice
from pbem.referee.vetting import OpenTurn, vet
from pbem.reports.words import words_for
from pbem.rules.interface import Scenario
from pbem.rules.registry import find_ruleset
from pbem.rules.scenarios import compile_scenario


class Replay:
    def __init__(self, history: History, reveal: Reveal) -> None:
        self.history = history
        genesis = history.genesis
        if reveal.turn != history.open_turn - 1:
            raise Failure(f"the reveal is for turn {reveal.turn}, but the log's last turn is {history.open_turn - 1}")
        self.sealed_seeds = _seeds_up_to(bytes.fromhex(reveal.sealed_seed), reveal.turn)
        if earlier_seed(self.sealed_seeds[0]).hex() != genesis.anchors.sealed:
            raise Failure("the revealed sealed seed is not the one that was committed to before the game", entry=0)
        if scenario_commitment(self.sealed_seeds[0], reveal.scenario) != genesis.scenario_commitment:
            raise Failure("the revealed scenario is not the one that was committed to before the game", entry=0)
        self.ruleset = find_ruleset(genesis.ruleset, genesis.rules_version)
        self.scenario = cast(Scenario, reveal.scenario)
        with _unplayable(history.turns[0].entry):
            self._match_genesis()
            self.referee = Referee(self.ruleset, self.scenario)

    def run(self, documents: Iterator[Any]) -> None:
        """`documents` are the order files, in log order."""
        table = None
        for played in self.history.turns:
            if table is None or played.close is None:
                with _unplayable(played.entry):
                    table = self.referee.set_up()
            else:
                table = self._play(table, played.close, played.entry, documents)
            self._compare(table, played.entry)
        for _ in documents:
            raise Failure("the export goes on after the last order file that the log names")

    def is_shipped(self) -> bool | None:
        """Whether the scenario is the shipped one of its name; None if none has that name."""
        text = self.ruleset.scenarios().get(self.scenario["name"])
        if text is None:
            return None
        try:
            _, shipped = compile_scenario(text, self.scenario["options"], self.ruleset.version)
        except Refusal:
            return False
        return canon(shipped) == canon(self.scenario)

    def _match_genesis(self) -> None:
        genesis, scenario = self.history.genesis, self.scenario
        seats = {seat["id"]: (seat["side"], seat["name"]) for seat in scenario["seats"]}
        if seats != {id_: (seat.side, seat.name) for id_, seat in genesis.seats.items()}:
            raise Failure("the scenario's seats are not those of the genesis entry", entry=0)
        if (scenario["name"], scenario["options"]) != (genesis.scenario_name, genesis.options):
            raise Failure("the scenario's name or options are not those of the genesis entry", entry=0)

    def _play(self, table: Table, close: Close, entry: Turn, documents: Iterator[Any]) -> Table:
        files = self._files_of(close, documents)
        with _unplayable(entry):
            for seat, file in files.items():
                self._vet(table, close, seat, file)
            seeds = bytes.fromhex(entry.open_seed), self.sealed_seeds[entry.turn]
            return self.referee.play(table, files, turn_dice(*seeds, self.history.game, entry.turn, close.digests))

    def _files_of(self, close: Close, documents: Iterator[Any]) -> dict[str, Document]:
        wanted = {named: seat for seat, named in close.digests.items() if named}
        files = {}
        while wanted:
            value = next(documents, None)
            seat = wanted.pop(digest(of_format(value, ORDERS)), None) if value is not None else None
            if value is None or seat is None:
                seats = " or ".join(sorted(wanted.values()))
                cause = f"the export lacks the order file of {seats} that the log names, or has altered it"
                raise Failure(cause, entry=close.index, turn=close.turn)
            try:
                verify(value, self.history.keys[seat])
            except BadSignature as fault:
                raise Failure(f"the order file of {seat}: {fault}", entry=close.index, turn=close.turn) from None
            check_size(value)
            files[seat] = value
        return files

    def _vet(self, table: Table, close: Close, seat: str, file: Document) -> None:
        history = self.history
        turn = OpenTurn(
            ruleset=self.ruleset,
            game=history.game,
            turn=close.turn,
            over=False,
            seats=history.genesis.seats,
            awaiting=table.awaiting,
            in_log=lambda head: history.positions.get(head, close.index) < close.index,
            seat=seat,
            view=table.views[seat],
        )
        if errors := errors_in(vet(turn, file, SignedOrders)):
            fault = words_for(self.ruleset.name).problem(errors[0])
            cause = f"the GM used orders of {seat} that he had to refuse: {fault}"
            raise Failure(cause, entry=close.index, turn=close.turn)

    def _compare(self, table: Table, entry: Turn) -> None:
        with _unplayable(entry):
            commitments = table.commitments(self.sealed_seeds[entry.turn])
        if false := [seat for seat in sorted(entry.views) if entry.views[seat] != commitments[seat]]:
            cause = f"the view or press sent to {', '.join(false)} is not what the rules, orders and dice give"
        elif (entry.outcome and entry.outcome.model_dump()) != table.outcome:
            cause = "the outcome is not what the rules, orders and dice give"
        elif entry.awaiting != table.awaiting:
            cause = f"the seats awaited should be {', '.join(table.awaiting) or 'none'}"
        else:
            return
        raise Failure(cause, entry=entry.index, turn=entry.turn)


def _seeds_up_to(seed: bytes, turn: int) -> list[bytes]:
    seeds = [seed]
    for _ in range(turn):
        seeds.append(earlier_seed(seeds[-1]))
    return seeds[::-1]


@contextmanager
def _unplayable(entry: Turn) -> Iterator[None]:
    """The scenario is whatever the GM committed to, and need not be one that `compile` could have made."""
    try:
        yield
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as fault:
        cause = f"the rules cannot play the revealed scenario ({type(fault).__name__}: {fault})"
        raise Failure(cause, entry=entry.index, turn=entry.turn) from None
