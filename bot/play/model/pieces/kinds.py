"""Every kind of piece, by the word that starts its key."""

from bot.play.model.pieces.base import Piece
from bot.play.model.pieces.campaigns import Board, Campaign, FormDraft, JustMade, Rules, Seat, SharedMacro
from bot.play.model.pieces.characters import Character, Party, Portrait
from bot.play.model.pieces.fights import Fight, PendingAttack, PendingOffer, RollCall
from bot.play.model.pieces.prepared import Encounter, JournalNote, Monster, RandomTable, SecretTable

KINDS: dict[str, type[Piece]] = {
    kind.kind: kind
    for kind in (
        Campaign,
        Rules,
        Seat,
        Character,
        Portrait,
        Monster,
        Encounter,
        Party,
        JustMade,
        FormDraft,
        SharedMacro,
        Fight,
        PendingAttack,
        PendingOffer,
        RollCall,
        JournalNote,
        RandomTable,
        SecretTable,
        Board,
    )
}


def kind_of(key: str) -> type[Piece]:
    return KINDS[key.partition(":")[0]]
