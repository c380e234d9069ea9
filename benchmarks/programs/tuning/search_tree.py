class Node:
    def __init__(self, key):
        self.key = key
        self.left = self.right = None


class Tree:
    def __init__(self):
        self.root = None

    def insert(self, node):
        parent, x = None, self.root
        while x is not None:
            parent = x
            x = x.left if node.key < x.key else x.right
        if parent is None:
            self.root = node
        elif node.key < parent.key:
            parent.left = node
        else:
            parent.right = node


def height(node):
    return 0 if node is None else 1 + max(height(node.left), height(node.right))


def search_tree(keys):
    tree = Tree()
    for key in keys:
        tree.insert(Node(key))
    return height(tree.root)
