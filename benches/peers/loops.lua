local left, total = 10000000, 0
while left > 0 do
  total, left = total + left, left - 1
end
print(total)
