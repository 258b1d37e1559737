import sys

NAMES = {"D": "Diamonds", "H": "Hearts", "S": "Spades", "C": "Clubs"}


def bid(cards: set[str]) -> str:
    lengths = [sum(card[1] == suit and card[0] != "J" for card in cards) for suit in NAMES]
    length, base, trump = max(zip(lengths, range(9, 13), NAMES))
    jacks = ["J" + suit in cards for suit in "CSHD"]
    if length + sum(jacks) < 6 or not cards & {"A" + suit for suit in NAMES if suit != trump}:
        return "pass"
    run = (jacks + [not jacks[0]]).index(not jacks[0])
    return f"{(run + 1) * base} {NAMES[trump]}"


for line in sys.stdin:
    print(bid(set(line.split())))
