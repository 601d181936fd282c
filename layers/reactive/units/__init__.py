"""What particular units do besides moving and shooting. `layers.reactive.abilities` says which does what."""
