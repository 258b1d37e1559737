let numbers = [];
for n in 0..1000000 { numbers.push(n); }
print(numbers.map(|n| n * 3).filter(|n| n % 5 < 2).reduce(|total, n| total + n, 0));
