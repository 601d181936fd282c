"""One class for each kind of ability: when a unit is offered it, what forbids it, and what it does."""
