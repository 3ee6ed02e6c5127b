"""What every command shares on Discord's side: answering, options, uploads, buttons and live boards."""
