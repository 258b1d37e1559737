local function ways(steps)
  return steps < 2 and 1 or ways(steps - 1) + ways(steps - 2)
end
print(ways(30))
