"""Which of a scene's numbers follow from a secret sheet, so that no ruleset has to say."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from rules.effort import spend
from rules.sheets.ruleset import TARGET

if TYPE_CHECKING:
    from rules.resolution.scene import Given, Scene


class Secrecy:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._known: dict[str, bool] = {}

    def of_any(self, names: Iterable[str]) -> bool:
        return any(map(self._is_secret, names))

    def _is_secret(self, name: str) -> bool:
        if name not in self._known:
            owner = self._scene.owner(name)
            self._known[name] = (
                self._sheet_tells(name) if owner is None else owner.secrecy._own_name_tells(name)
            )
        return self._known[name]

    def _sheet_tells(self, name: str) -> bool:
        scene = self._scene
        if not scene.has_secrets:
            return False
        key = scene.ruleset.meaning(name).key
        read = scene.ruleset.all_needed_for(key) if key in scene.ruleset.declared.combat else (key,)
        spend(4 * len(read))
        return any(map(self._is_of_a_secret_sheet, read))

    def _is_of_a_secret_sheet(self, key: str) -> bool:
        scene = self._scene
        side = scene.target if key.startswith(TARGET) else scene.actor
        if (field := scene.ruleset.weapon_fields.get(key)) and not scene.actor.wields:
            # Anyone can see what kind of weapon they face, though not its numbers.
            side = scene.target if type(field.default) is int else None
        return side is not None and side.secret and scene.ruleset.is_private(key.removeprefix(TARGET))

    def _own_name_tells(self, name: str) -> bool:
        scene = self._scene
        plan = scene.plan
        if plan and (reading := plan.reading(name)):
            if reading.kind == "total":
                return name in scene.fallen and scene.fallen[name].is_secret()
            return scene.tells_node(reading.threshold)
        if plan and (value := plan.rule.values.get(name)):
            return scene.tells(value.formula)
        if name not in scene.givens:
            return scene.facts[name].secret
        given = scene.givens[name]
        return given is not None and self._given_tells(given)

    def _given_tells(self, given: Given) -> bool:
        scene = self._scene
        outside = scene.outside(of_target=given.of_target)
        if given.secret or any(map(outside.tells, given.formulas)):
            return True
        if given.option != "bonus":
            # Everyone sees who has more dice, or fewer.
            return given.typed is not None and outside.actor.secret
        has_secret_effect = any(bearer.secret for bearer, _ in scene.roll_modifiers(given))
        return has_secret_effect or (scene.actor.secret and bool(scene.extras(given)))
