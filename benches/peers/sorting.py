rows = [{"id": i, "net": i * 7919 % 10007, "venue": f"v{i % 97}"} for i in range(200000)]
groups: dict[object, list[object]] = {}
for row in rows:
    groups.setdefault(row["venue"], []).append(row)
print(
    sorted(rows, key=lambda row: row["net"], reverse=True)[0]["id"],
    sorted(rows, key=lambda row: (row["venue"], row["net"]))[-1]["id"],
    sorted(rows, key=lambda row: row["venue"])[-1]["id"],
    len(groups),
)
