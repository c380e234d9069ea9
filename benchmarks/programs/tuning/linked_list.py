class Node:
    def __init__(self, key, following):
        self.key = key
        self.next = following


def linked_list(keys):
    head = Node(0, None)
    for key in keys:
        x = head
        while x.next is not None and x.next.key < key:
            x = x.next
        x.next = Node(key, x.next)
    total = place = 0
    x = head
    while x is not None:
        total += place * x.key
        place += 1
        x = x.next
    return total
