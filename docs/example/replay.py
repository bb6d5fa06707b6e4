"""Replays a day's orders."""

import cart

for order in range(1000, 1400):
    count = 4 if order == 1204 else 1 + (order - 1) % 3
    charged = cart.total([(1250, count)])
    remark = ", but the receipt says 5000" if count == 4 and charged != 5000 else ""
    print(f"order {order}: {count} items, charged {charged}{remark}")
