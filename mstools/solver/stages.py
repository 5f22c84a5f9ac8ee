"""The stages of a game, noted as it runs: for `bench`, and as the reason for a guess."""

STAGES = (
    "dealing",
    "opening cells",
    "deducing",
    "counting",
    "endgame",
    "isolated",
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
    FIFTY_FIFTY,
    FOLLOW_UP,
    SAFEST,
    RANDOM,
) = range(len(STAGES))
