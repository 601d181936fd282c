"""What particular units do besides moving and shooting. `carl_sc2.layers.reactive.abilities` says which does what."""
