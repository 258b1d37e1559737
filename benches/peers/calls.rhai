fn ways(steps) {
    if steps < 2 { 1 } else { ways(steps - 1) + ways(steps - 2) }
}
print(ways(30));
