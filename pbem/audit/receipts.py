"""Checks that the GM kept to his receipts: he used what he accepted, and refused nothing legal."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from pbem.audit.history import History
from pbem.audit.papers import Paper, of_kind
from pbem.audit.verdict import Failure, Verdict, at, untrusted
from pbem.errors import BadSignature, errors_in
from pbem.protocol.canon import Document
from pbem.protocol.documents import ORDERS, RECEIPT, digest
from pbem.protocol.orders import SignedOrders, verify_orders
from pbem.protocol.records import Close, End, Join, Receipt, Reseat, receipted, seats_after
from pbem.reading.shapes import shaped
from pbem.referee.vetting import OpenTurn, vet
from pbem.reports.words import counted
from pbem.rules.interface import AnyRuleset

_OUTRANKED = ("older_revision", "revision_reused")


class Receipts:
    def __init__(
        self,
        history: History,
        ruleset: AnyRuleset,
        views: Mapping[tuple[int, str], Document],
        revisions: Mapping[str, Any],
    ) -> None:
        """`views` are by turn and seat, and `revisions` by order digest: as many of each as are known."""
        self.history, self.ruleset, self.views = history, ruleset, views
        self.revisions = dict(revisions)
        self.files: dict[str, Document] = {}

    def check(self, papers: Sequence[Paper], verdict: Verdict) -> None:
        for paper in of_kind(papers, ORDERS):
            with at(file=paper.file):
                if not self._take_file(paper.document):
                    verdict.unchecked.append(f"who signed {paper.file}: that takes the report that it answers")
        receipts = [(paper, self._take_receipt(paper)) for paper in of_kind(papers, RECEIPT)]
        done = {True: 0, False: 0}
        for paper, receipt in receipts:
            with at(turn=receipt.turn, file=paper.file):
                head = self._head_of(receipt)
                self._match_file(receipt, head)
                if head is not None and (self._honoured if receipt.accepted else self._deserved)(receipt, head):
                    done[receipt.accepted] += 1
                elif receipt.accepted:
                    verdict.unchecked.append(
                        f"what came of the receipt in {paper.file}: that takes the report of turn {receipt.turn}"
                    )
                else:
                    verdict.unchecked.append(
                        f"the refusal in {paper.file}: that takes the order file, and the seat's report of the time"
                    )
        if receipts:
            verdict.checked.append(f"the GM's signature on {counted(len(receipts), 'receipt')}")
        if unmatched := sum(receipt.orders_digest not in self.files for _, receipt in receipts):
            cause = "that takes the order files themselves"
            verdict.unchecked.append(f"the turn, revision and head stated in {counted(unmatched, 'receipt')}: {cause}")
        if done[True]:
            verdict.checked.append(f"that the GM kept to {counted(done[True], 'receipt')} for accepted orders")
        if done[False]:
            verdict.checked.append(f"that the GM had cause for {counted(done[False], 'refusal')}")
        answered = {receipt.orders_digest for _, receipt in receipts} | self.history.order_digests
        for paper in of_kind(papers, ORDERS):
            if digest(paper.document) not in answered:
                verdict.notes.append(f"{paper.file} has no receipt here, and no turn shown here used it")

    def _take_file(self, document: Document) -> bool:
        """It may be signed by any key that has held its seat. False if that may be a key which is not shown."""
        history, seat, covered = self.history, str(document.get("seat")), None
        changes = [entry for entry in history.entries if isinstance(entry, Join | Reseat)]
        for count in range(len(changes) + 1):
            with suppress(BadSignature):
                covered = verify_orders(document, seat, seats_after(history.genesis.seats, changes[:count]))
        if covered is None and history.gaps and str(document.get("head")) not in history.positions:
            return False
        covered = covered or verify_orders(document, seat, history.seats)
        for close in history.closes.values():
            if covered in close.digests.values() and document.get("turn") != close.turn:
                raise Failure(
                    f"the GM used these orders of turn {document.get('turn')} in another",
                    entry=close.index,
                    turn=close.turn,
                )
        self.files[covered], self.revisions[covered] = document, document.get("revision")
        return True

    def _take_receipt(self, paper: Paper) -> Receipt:
        with at(file=paper.file):
            receipt = shaped(Receipt, paper.document)
            if receipt.game != self.history.game:
                raise Failure("the receipt is for another game")
            self.history.signed_by_gm(paper.document)
        self.revisions.setdefault(receipt.orders_digest, receipt.revision)
        return receipt

    def _head_of(self, receipt: Receipt) -> int | None:
        """Where the log stood when it was signed; None if that may be in a part of it that is not shown."""
        history = self.history
        if receipt.head in history.positions:
            head = history.positions[receipt.head]
            if receipt.accepted and any(
                (each.entry.index <= head) != (turn < receipt.turn) for turn, each in history.turns.items()
            ):
                raise Failure("the receipt is false: its turn was not the open one at its head")
            return head
        if receipt.accepted and receipt.turn in history.turns:
            raise Failure("the GM has shown two histories: the receipt cites a log entry that is not in this one")
        if not history.gaps:
            raise Failure("the export is cut short, or of another history: the receipt cites an entry that it lacks")
        return None

    def _match_file(self, receipt: Receipt, head: int | None) -> None:
        """A receipt that misstated its file would bind the GM to less than he took on."""
        if (file := self.files.get(receipt.orders_digest)) is None:
            return
        stated = {
            "seat": file.get("seat"),
            "turn": receipted(file.get("turn")),
            "revision": receipted(file.get("revision")),
        }
        for field, true in stated.items():
            if getattr(receipt, field) != true:
                raise Failure(
                    f"the receipt is false: its {field} is {getattr(receipt, field)}, and the file's is {true}"
                )
        if head is not None and self.history.positions.get(str(file.get("head")), head) > head:
            raise Failure("the receipt is false: it is dated before a log entry that its own file cites")

    def _honoured(self, receipt: Receipt, head: int) -> bool:
        """Whether it could be checked. It binds unless an intervention voids it or a higher revision supersedes it."""
        history = self.history
        close = history.closes.get(receipt.turn)
        if close is None:  # it is not shown, or a rewind or the end took its place
            return receipt.turn in history.turns or (history.outcome is not None and receipt.turn == history.open_turn)
        reseats = (each for each in history.entries if isinstance(each, Reseat) and each.seat == receipt.seat)
        used = close.digests.get(receipt.seat)
        if used == receipt.orders_digest or any(head < each.index < close.index for each in reseats):
            return True
        with at(close.index):
            accepted = f"the GM accepted revision {receipt.revision} from {receipt.seat}"
            if used is None:
                raise Failure(f"orders were dropped: {accepted}, and closed the turn as if the seat were silent")
            if (revision := self.revisions.get(used)) is None:
                raise Failure(
                    f"{accepted}, and closed the turn with another file. If that is a later revision, "
                    "add its receipt or the file itself; if the seat sent none, orders were swapped"
                )
            if type(revision) is not int or revision <= receipt.revision:
                raise Failure(f"an older revision was used: {accepted}, and closed the turn with revision {revision}")
        return True

    def _deserved(self, receipt: Receipt, head: int) -> bool:
        """Whether it could be checked, by vetting the file again as the log then stood."""
        history, file = self.history, self.files.get(receipt.orders_digest)
        known = [entry for entry in history.entries if entry.index <= head]
        last = next((each.entry for each in reversed(history.turns.values()) if each.entry.index <= head), None)
        if file is None or last is None or (view := self.views.get((last.turn, receipt.seat))) is None:
            return False
        if head - last.index != sum(entry.index > last.index for entry in known):
            return False  # a later turn may lie in a gap
        turn = OpenTurn(
            ruleset=self.ruleset,
            game=history.game,
            turn=last.turn + 1,
            over=last.outcome is not None or isinstance(known[-1], End),
            closed=isinstance(known[-1], Close),
            seats=history.seats,
            awaiting=last.awaiting,
            in_log=lambda cited: history.positions.get(cited, head + 1) <= head,
            seat=receipt.seat,
            view=view,
        )
        with untrusted("this view"):
            if errors_in(vet(turn, file, SignedOrders)):
                return True
        if not any(problem.get("code") in _OUTRANKED for problem in receipt.problems):
            raise Failure(
                f"legal orders were refused: nothing is wrong with revision {receipt.revision} from {receipt.seat}"
            )
        return self._outranked(receipt, head)

    def _outranked(self, receipt: Receipt, head: int) -> bool:
        """Such a refusal says that the GM held a revision at least as high, so he must have used one."""
        try:
            return self._honoured(receipt.model_copy(update={"revision": receipt.revision - 1}), head)
        except Failure as failure:
            used = self.history.closes[receipt.turn].digests.get(receipt.seat)
            if used is not None and used not in self.revisions:
                return False
            cause = (
                f"revision {receipt.revision} from {receipt.seat} was refused as superseded, but no later one was used"
            )
            raise Failure(f"legal orders were refused: {cause}", entry=failure.entry) from None
