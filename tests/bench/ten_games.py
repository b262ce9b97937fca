"""The ten games on which Marathon is compared with OpenSpiel, at the sizes that OpenSpiel plays."""

GAMES = {
    "mnk 3x3": "mnk",
    "connect4": "connect4:width=7,height=6",
    "hex": "hex:size=11",
    "reversi": "reversi",
    "breakthrough": "breakthrough:width=8,height=8",
    "mill": "mill:turn_limit=200",
    "mnk 15x15": "mnk:width=15,height=15,line=5",
    "amazons": "amazons:size=10",
    "kalah": "kalah",
    "dots": "dots:width=5,height=5",
}
