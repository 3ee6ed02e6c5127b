from rules.errors import RulesError

__all__ = ["RulesError"]
