class Node:
    def __init__(self, key):
        self.key = key
        self.next = None


def josephus(n, m):
    x = head = Node(1)
    for i in range(2, n + 1):
        x.next = Node(i)
        x = x.next
    x.next = head
    while x.next is not x:
        for _ in range(m - 1):
            x = x.next
        x.next = x.next.next
    return x.key
