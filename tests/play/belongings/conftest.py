import pytest

from tests.scenes.fights import begin


@pytest.fixture
async def camp(table):
    """Rise. Everyone has 20 HP, and 0 for Armor, accuracy and power."""
    await begin(table, "rise", "hp 20", tor="hp 20", Ogre="hp 20")
    return table
