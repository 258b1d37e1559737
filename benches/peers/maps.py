def tally(n: int) -> dict[int, int]:
    counts: dict[int, int] = {}
    for i in range(n):
        k = i * 7919 % 50021
        counts[k] = counts.get(k, 0) + i
    return counts


def count(words: list[str]) -> dict[str, int]:
    seen: dict[str, int] = {}
    for word in words:
        seen[word] = seen.get(word, 0) + 1
    return seen


print(sum(tally(1000000).values()), len(count([f"w{i * 31 % 5003}" for i in range(300000)])))
