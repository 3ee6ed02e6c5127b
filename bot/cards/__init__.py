"""Results turned into messages, buttons and forms. Cards only read."""
