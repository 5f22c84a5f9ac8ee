"""The stages of a game, noted as it runs: for `bench`, and as the reason for a guess."""

STAGES = (
    "dealing",
    "opening cells",
    "deducing",
    "counting",
    "endgame",
    "isolated",
    "near-endgame",
    "fifty-fifty",
    "follow-up",
    "safest",
    "random",
)
(
    DEALING,
    OPENING_CELLS,
    DEDUCING,
    COUNTING,
    ENDGAME,
    ISOLATED,
    NEAR_ENDGAME,
    FIFTY_FIFTY,
    FOLLOW_UP,
    SAFEST,
    RANDOM,
) = range(len(STAGES))
