from functools import reduce

kept = filter(lambda n: n % 5 < 2, map(lambda n: n * 3, range(1000000)))
print(reduce(lambda total, n: total + n, kept, 0))
