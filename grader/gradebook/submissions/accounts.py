"""Whose a new hand-in is, before any roster is asked."""

from collections import defaultdict
from collections.abc import Iterable

from grader.gradebook.store.contents import HandIn
from grader.lms.directory import are_strangers
from grader.lms.identity import id_key


class Accounts:
    """Assigns accounts to the hand-ins of one download.

    Two of its entries under one name are two people, unless an LMS says otherwise.
    """

    def __init__(self, stored: Iterable[HandIn]) -> None:
        self._by_name: dict[str, list[HandIn]] = defaultdict(list)
        self._by_number: dict[str | None, list[HandIn]] = defaultdict(list)
        self._spellings: dict[str, str] = {}
        self._in_this_download: set[str] = set()
        for hand_in in stored:
            self._by_name[id_key(hand_in.sender.student)].append(hand_in)
            if hand_in.sender.own_number:
                self._by_number[hand_in.sender.own_number].append(hand_in)
            self._spellings[id_key(hand_in.account)] = hand_in.account

    def mark_as_present(self, account: str) -> None:
        self._in_this_download.add(account)

    def account_for(self, incoming: HandIn, *, has_a_namesake: bool = False, has_one_elsewhere: bool = False) -> str:
        """Return the account of a new hand-in, which may be a new account.

        `has_a_namesake` says that its name recurs in this download, and `has_one_elsewhere` that it recurs in another
        download of the same run.
        """
        sender = incoming.sender
        if same_number := self._by_number.get(sender.own_number):
            known = [old.account for old in same_number if not are_strangers(old.sender, sender)]
            return known[0] if known else self._new_account(sender.student)
        if sender.is_certain:
            return self._spellings.setdefault(id_key(sender.student), sender.student)
        earlier = self._by_name[id_key(sender.student)]
        if sender.is_unidentified:
            earlier = [old for old in earlier if (old.origin, old.place) == (incoming.origin, incoming.place)]
        elif has_a_namesake or len({old.account for old in earlier}) > 1:
            earlier = [old for old in earlier if old.place == incoming.place]
        if has_one_elsewhere or len({old.account for old in earlier}) > 1:
            earlier = [old for old in earlier if old.origin == incoming.origin]
        free = [old.account for old in earlier if old.account not in self._in_this_download]
        account = free[0] if free else self._new_account(sender.student)
        self.mark_as_present(account)
        return account

    def _new_account(self, name: str) -> str:
        account, number = name, 1
        while id_key(account) in self._spellings:
            number += 1
            account = f"{name}~{number}"
        self._spellings[id_key(account)] = account
        return account
