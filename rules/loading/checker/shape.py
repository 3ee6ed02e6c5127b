"""Checking a document against the declaration's models, and putting pydantic's faults in plain words."""

from collections.abc import Sequence
from typing import Any, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from rules.loading.document import Document, entries
from rules.sheets.declaration import MOST_STATS, SECTIONS, Declaration
from rules.text.faults import Faults
from rules.text.spelling import listed

_KEY = "Write a key in lower case letters, digits and _, starting with a letter, in at most 40 characters."
_PLAIN = {
    "string_pattern_mismatch": _KEY,
    "string_type": "Write it as text in quotes.",
    "string_too_short": "It is empty. Give it some text.",
    "string_too_long": "Shorten it to {max_length} characters.",
    "too_long": "It has more than {max_length} entries. Remove some.",
    "greater_than_equal": "Raise it to {ge} or more.",
    "less_than_equal": "Lower it to {le} or less.",
    "literal_error": "Set it to {expected}.",
    "tuple_type": 'Write it as a list in square brackets, such as ["one", "two"].',
    **dict.fromkeys(
        ("dict_type", "model_type"), "It holds keys of its own. Write it as a [heading] above them."
    ),
    **dict.fromkeys(("bool_type", "bool_parsing"), "Set it to true or false."),
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "Set it to a whole number."),
}
_VALUE_KINDS = ("bool", "int", "str")


def declaration(document: Document, faults: Faults) -> Declaration:
    """The document without its misshapen parts, so that the rest can still be checked."""
    for section in SECTIONS:
        if (size := len(entries(document, section))) > MOST_STATS:
            faults.add(section, f"There are {size:,}, past the limit of {MOST_STATS}. Remove some.")
            raise faults.error()
    # An entry's own checks run only once its fields pass, so a fault can come to light in a later round.
    for _ in range(4):
        try:
            return Declaration.model_validate(document)
        except ValidationError as invalid:
            for error in invalid.errors(include_url=False, include_input=False):
                faults.add(*_in_plain_words(error, faults))
                _leave_out(document, error, faults)
    raise faults.error()


def _in_plain_words(error: ErrorDetails, faults: Faults) -> tuple[str, str]:
    place, kind = (
        [str(step + 1) if isinstance(step, int) else step for step in error["loc"] if step != "[key]"],
        error["type"],
    )
    if kind == "extra_forbidden":
        fields = _fields(error["loc"][:-1])
        hint = faults.suggest(place[-1], fields) or f" The keys here are {listed(fields, 'and', 30)}."
        problem = f"This key is unknown.{hint}"
    elif kind == "missing":
        problem = f"This is missing. Add a line that starts {place[-1]} ="
    elif kind == "value_error":
        advice = str(error["ctx"]["error"])
        problem = f"{advice[0].upper()}{advice[1:]}."
    elif place[-1] in _VALUE_KINDS and kind.endswith("_type"):
        place, problem = place[:-1], "Set it to a whole number, true, false, or text in quotes."
    else:
        problem = _PLAIN[kind].format(**error.get("ctx", {})) if kind in _PLAIN else f"{error['msg']}."
    return ".".join(place), problem


def _fields(place: Sequence[str | int]) -> list[str]:
    """The keys that may stand at a place in the file."""
    model: type[BaseModel] = Declaration
    steps = list(place)
    while steps:
        step = steps.pop(0)
        field = next(each for name, each in model.model_fields.items() if step == (each.alias or name))
        model = _model_in(field.annotation) or model
        # After a collection comes the key or the number of one of its entries.
        if get_origin(field.annotation) in (dict, tuple):
            steps = steps[1:]
    names = [field.alias or name for name, field in model.model_fields.items()]
    return names if place else [*names, "extends"]


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if get_origin(annotation) is None and isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)


def _leave_out(document: Document, error: ErrorDetails, faults: Faults) -> None:
    section, *rest = map(str, error["loc"])
    if section == "name":
        document["name"] = "Unnamed"
    elif section not in SECTIONS or not rest:
        faults.excused.add(section)
        if isinstance(gone := document.pop(section, None), dict):
            faults.excused.update(gone)
    elif error["type"] == "extra_forbidden" and len(rest) == 2:
        entries(document, section).get(rest[0], {}).pop(rest[1], None)
    else:
        entries(document, section).pop(rest[0], None)
        faults.excused.update((section, rest[0], f"weapon_{rest[0]}", f"current_{rest[0]}"))
