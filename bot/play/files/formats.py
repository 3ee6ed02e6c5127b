"""The JSON files. docs/files.md is their manual.

People keep these files for ever, so they have shapes of their own, apart from the stored pieces. A release
that changes one raises `VERSION`, and goes on reading every earlier version.
"""

import json
import re
import unicodedata
from collections import Counter
from typing import Annotated, Any, ClassVar, TypeAlias, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    StringConstraints,
    ValidationError,
)
from pydantic_core import ErrorDetails

from bot.play.characters.roster import MOST_CHARACTERS
from bot.play.characters.weapons import MOST_WEAPONS
from bot.play.rolling.macros import MOST_MACROS
from bot.play.status.effects import MOST_EFFECTS
from rules.errors import RulesError
from rules.loading import library
from rules.loading.document import MOST_SUBSTANCE
from rules.sheets.declaration import Value
from rules.shorthand.typed import LARGEST_MODIFIER, LONGEST_TEXT
from rules.text.faults import Faults
from rules.text.saved import unwrapped
from rules.text.spelling import quoted, show, squash

VERSION = 1
#: A character's yes-or-no keys, which are also a spreadsheet's columns.
SWITCHES = ("npc", "hidden", "shared", "auto_defend")

# No limit here may be tighter than what commands can store, or an export would not import.
#: A track's losses add up, and one of them may have 16 digits.
_LARGEST_NUMBER = 10**24
#: Values outlive the rules that they were for, and no command counts them, or wounds.
_MOST_KEPT = 10_000
#: As far as a ruleset may let an input go, and past any pin.
_LARGEST_STAT = 1_000_000


def user_id(given: object) -> int:
    """A Discord user's id, from its digits or a mention."""
    text = str(given).strip()
    match = re.fullmatch(r"<@!?([0-9]{15,19})>|@?([0-9]{15,19})", text)
    # A spreadsheet keeps 15 digits of a number, and makes the rest zeros.
    if isinstance(given, float) or re.fullmatch(r"[0-9][.,]?[0-9]*[eE]\+?[0-9]+|[0-9]{15}0{3,4}", text):
        raise RulesError(f"{quoted(text)} has been rounded. Write the user's whole id as <@id>.")
    if not match or not 0 < int(match[1] or match[2]) < 2**63:
        raise RulesError(
            f"{quoted(text)} isn't a Discord user's id. Use Copy User ID, and write it as <@id>."
        )
    return int(match[1] or match[2])


def _user(given: object) -> int:
    try:
        return user_id(given)
    except RulesError as error:
        raise ValueError(error.message) from None


def _storable(text: str) -> str:
    if re.search("[\0\ud800-\udfff]", text):
        raise ValueError("It has a character that isn't text. Type it again.")
    return text


def _value(given: object, largest: int, longest: int) -> Value:
    if isinstance(given, float) and given.is_integer():
        given = int(given)
    if isinstance(given, int) and abs(given) <= largest:
        return given
    if isinstance(given, str) and len(given) <= longest:
        return _storable(given)
    raise ValueError(f"It takes a whole number up to {largest:,}, true, false or a short text.")


# As text, since many programs that read JSON round a number this long.
User: TypeAlias = Annotated[int, BeforeValidator(_user), PlainSerializer(lambda id: f"<@{id}>")]
Text: TypeAlias = Annotated[str, StringConstraints(max_length=LONGEST_TEXT), AfterValidator(_storable)]
Key: TypeAlias = Annotated[str, StringConstraints(max_length=200), AfterValidator(_storable)]
Values: TypeAlias = Annotated[
    dict[Key, Annotated[Any, PlainValidator(lambda given: _value(given, _LARGEST_STAT, LONGEST_TEXT))]],
    Field(default_factory=dict, max_length=_MOST_KEPT),
]
LongText: TypeAlias = Annotated[str, AfterValidator(_storable)]
#: Building the rules is what judges one.
HouseRule: TypeAlias = Annotated[
    Any, PlainValidator(lambda given: _value(given, _LARGEST_NUMBER, MOST_SUBSTANCE))
]


class Shape(BaseModel):
    model_config = ConfigDict(extra="forbid")


class WeaponEntry(Shape):
    name: Text
    fields: Values


class MacroEntry(Shape):
    name: Text
    dice: Text


class EffectEntry(Shape):
    name: Text
    modifiers: dict[Key, Annotated[int, Field(ge=-LARGEST_MODIFIER, le=LARGEST_MODIFIER)]] = Field(
        default_factory=dict, max_length=_MOST_KEPT
    )
    rounds: int | None = Field(default=None, ge=1, le=1000)
    by: User | None = None


class WoundEntry(Shape):
    key: Key
    name: Text


class HindranceEntry(Shape):
    character: Text
    target: Text
    name: Text
    dice: int = Field(ge=-_LARGEST_NUMBER, le=_LARGEST_NUMBER)


class CharacterEntry(Shape):
    name: Text
    owner: User | None = None
    npc: bool = False
    hidden: bool = False
    shared: bool = False
    auto_defend: bool = False
    inputs: Values
    pins: Values
    lost: dict[Key, Annotated[int, Field(ge=0, le=_LARGEST_NUMBER)]] = Field(
        default_factory=dict, max_length=_MOST_KEPT
    )
    weapons: list[WeaponEntry] = Field(default_factory=list, max_length=MOST_WEAPONS)
    last_weapon: Text = ""
    macros: list[MacroEntry] = Field(default_factory=list, max_length=MOST_MACROS)
    effects: list[EffectEntry] = Field(default_factory=list, max_length=MOST_EFFECTS)
    wounds: list[WoundEntry] = Field(default_factory=list, max_length=_MOST_KEPT)


class CharacterFile(CharacterEntry):
    kind: ClassVar[str] = "character"
    #: The id of the built-in game that it was made under, or else the name of an uploaded one.
    ruleset: Key = ""
    ruleset_name: Key = ""


class CampaignFile(Shape):
    kind: ClassVar[str] = "campaign"
    name: Text
    gms: list[User] = Field(default_factory=list)
    #: A built-in game's id, or else an uploaded ruleset's TOML, by lines.
    ruleset: Key = ""
    ruleset_file: list[LongText] = Field(default_factory=list)
    house_rules: dict[LongText, HouseRule] = Field(default_factory=dict)
    characters: list[CharacterEntry] = Field(default_factory=list, max_length=MOST_CHARACTERS)
    #: The name of the character that each person has chosen to play.
    playing: dict[User, Text] = Field(default_factory=dict)
    hindrances: list[HindranceEntry] = Field(default_factory=list)


F = TypeVar("F", CharacterFile, CampaignFile)


def document(file: CharacterFile | CampaignFile) -> dict[str, Any]:
    whole = file.model_dump(exclude_defaults=True)
    first = {key: whole[key] for key in ("name", "ruleset", "ruleset_name") if key in whole}
    return {"tableside": file.kind, "version": VERSION} | first | whole


def write(file: CharacterFile | CampaignFile, most_bytes: int) -> bytes:
    """Indented where that fits, and never larger than Discord will send or an import will take."""
    whole = document(file)
    data = json.dumps(whole, ensure_ascii=False, indent=2).encode() + b"\n"
    if len(data) > min(most_bytes, library.LARGEST_FILE):
        data = json.dumps(whole, ensure_ascii=False, separators=(",", ":")).encode()
    require_fit(data, most_bytes)
    return data


def require_fit(data: bytes, most_bytes: int) -> None:
    if len(data) > (room := min(most_bytes, library.LARGEST_FILE)):
        raise RulesError(
            f"The file would be past the limit of {room / 2**20:.3g} MiB. Export fewer characters at a time "
            "with /character export, or delete those that you no longer need."
        )


def text_of(data: bytes) -> str:
    return unwrapped(library.decode(data))


def read(text: str, shape: type[F]) -> F:
    given = _parse(text)
    kind = squash(str(given.pop("tableside", ""))[:64]) if isinstance(given, dict) else ""
    if kind not in (CharacterFile.kind, CampaignFile.kind):
        raise RulesError(f"That isn't a Tableside {shape.kind}. Send a file that /{shape.kind} export gave.")
    if kind != shape.kind:
        raise RulesError(f"That file is a {kind}. Bring it in with /{kind} import.")
    version = given.pop("version", None)
    if isinstance(version, int | float) and version > VERSION:
        raise RulesError(
            f"That file is from a newer Tableside: it is version {quoted(show(version))}, and this one reads "
            f"up to {VERSION}. Ask whoever hosts the bot to upgrade it."
        )
    if version not in (VERSION, str(VERSION)):
        raise RulesError(f'That file doesn\'t say its version. Put back the line "version": {VERSION}.')
    try:
        return shape.model_validate(given)
    except ValidationError as error:
        faults = Faults()
        for each in error.errors(include_url=False, include_input=False):
            steps = (str(step + 1) if isinstance(step, int) else step[:40] for step in each["loc"])
            faults.add(" › ".join(steps).encode(errors="replace").decode(), _advice(each))
        raise faults.refusal() from None


def _advice(error: ErrorDetails) -> str:
    known = {
        "extra_forbidden": "The format has no such key. Check its spelling, or remove it.",
        "missing": "This is missing.",
        "model_type": "It takes keys and values between { and }.",
        "too_long": f"That is past the limit of {error.get('ctx', {}).get('max_length')}.",
    }
    return known.get(error["type"]) or f"{error['msg'].removeprefix('Value error, ').rstrip('.')}."


def _parse(text: str) -> Any:
    if not text.strip():
        raise RulesError("That file is empty. Save it again, then send it.")
    try:
        return json.loads(text, object_pairs_hook=_object)
    except json.JSONDecodeError as error:
        raise RulesError(
            f"Line {error.lineno}, column {error.colno} isn't valid JSON ({error.msg}). "
            "Mend it, or send the file as it was exported."
        ) from None
    except (RecursionError, ValueError):
        raise RulesError("That file has a huge number, or brackets nested too deeply. Simplify it.") from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A null is as good as left out. A key that comes twice would lose one of its values in silence."""
    if len(found := dict(pairs)) < len(pairs):
        twice = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise RulesError(f"That file gives {json.dumps(twice[:64])} twice in one place. Keep one.")
    return {key: value for key, value in found.items() if value is not None}


def file_name(name: str, otherwise: str, extension: str) -> str:
    """Discord drops most other characters from a file's name, and then can't match it to its card."""
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return f"{'-'.join(re.findall('[a-z0-9]+', letters))[:64] or otherwise}.{extension}"
