let left = 10000000;
let total = 0;
while left > 0 {
    total += left;
    left -= 1;
}
print(total);
