"""A pair as a merge by hand sees it: it may share whatever both sides use, wherever they use it."""

from functools import cached_property

from clonegate.java.analysis import analysed
from clonegate.java.comparing.member_uses import MemberUse, member_uses
from clonegate.refactor.pairs import Pair


class LoosePair(Pair):
    @cached_property
    def shared_locals(self) -> set[str]:
        return set(self.contrast.names.values())

    @cached_property
    def member_uses(self) -> list[MemberUse]:
        words = self.contrast.words
        return list(dict.fromkeys(member_uses(words, {word for word in words if self.shares(word.text)})))

    @cached_property
    def _shared_names(self) -> set[str]:
        theirs = analysed(self.there.method).tokens[slice(*self.there.extent)]
        return {word.text for word in self.contrast.words if word.variable is None}.intersection(theirs)
