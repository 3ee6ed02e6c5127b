"""The real process against the stand-in for Discord: python -m benchmarks.commands"""
