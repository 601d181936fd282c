import pytest

from carl_sc2.arena.watch.decisions import why

TACTICS = ("Attack", "Retreat", "Explore")


@pytest.mark.parametrize(
    ("utilities", "prior", "explored", "said"),
    [
        ((0, 1, 0), (0, 1, 0), False, "The prior and the cases both put Retreat first."),
        ((0, 0, 0), (0, 1, 0), False, "The prior chose Retreat. The cases had no preference yet."),
        ((0, 1, 0), (0, 0, 0), False, "The cases chose Retreat. The prior had no preference."),
        ((0, 0, 0), (0, 0, 0), False, "the tie fell to Retreat."),
        (
            (0, 1, 0),
            (0.3, 0, 0),
            False,
            "overruled the prior. Against Attack, Retreat stood at -0.30 in the prior and +1",
        ),
        ((0, 0, 0.2), (0, 1, 0), False, "outweighed the cases. Against Explore, Retreat stood at +1.00 in the prior"),
        ((0, 0.8, 1), (1, 0.8, 0), False, "the prior preferred Attack and the cases Explore, but Retreat had the best"),
        ((0, 0, 0.5), (0.4, 0, 0), True, "drawn at random, to learn from it. The best sum was that of Explore."),
    ],
)
def test_a_choice_is_put_down_to_what_made_it(utilities, prior, explored, said):
    scores = (dict(zip(TACTICS, each, strict=True)) for each in (utilities, prior, (0, 0, 0)))
    assert said in why("Retreat", *scores, explored=explored)
