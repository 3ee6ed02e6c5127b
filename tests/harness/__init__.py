"""Two ways to play without Discord: `table` runs the bot on simcord, `standin` runs the real process."""
