def count_down(left: int) -> int:
    total = 0
    while left > 0:
        total += left
        left -= 1
    return total


print(count_down(10000000))
