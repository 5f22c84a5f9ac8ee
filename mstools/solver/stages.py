"""The stages of the solver: `bench` times each, and an analysis names the one that guessed."""

STAGES = (
    "dealing",
    "opening cells",
    "deducing",
    "counting",
    "endgame",
    "isolated",
    "fifty-fifty",
    "follow-up",
    "near-endgame",
    "safest",
    "random",
    "safe moves",
)
(
    DEALING,
    OPENING_CELLS,
    DEDUCING,
    COUNTING,
    ENDGAME,
    ISOLATED,
    FIFTY_FIFTY,
    FOLLOW_UP,
    NEAR_ENDGAME,
    SAFEST,
    RANDOM,
    SAFE_MOVES,
) = range(len(STAGES))
