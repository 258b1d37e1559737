from functools import reduce


def step(so_far: tuple[int, int], row: dict[str, int]) -> tuple[int, int]:
    wins, losses = so_far
    net, hours = row["net"], row["hours"]
    return (wins + hours, losses) if net > 0 else (wins, losses + hours)


def total(numbers: range) -> int:
    so_far = 0
    for number in numbers:
        so_far += number
    return so_far


wins, losses = reduce(step, ({"net": i % 7 - 3, "hours": i % 5} for i in range(1000000)), (0, 0))
print(wins, losses, total(range(500000)))
