class Node:
    def __init__(self, key):
        self.key = key
        self.left = None
        self.right = None
        self.height = 1


def avl_tree(keys):
    root = None
    for key in keys:
        root = avl_insert(root, key)
    return [root.key, root.height]


def avl_insert(x, key):
    if x is None:
        return Node(key)
    if key < x.key:
        x.left = avl_insert(x.left, key)
    else:
        x.right = avl_insert(x.right, key)
    return balance(x)


def balance(x):
    lean = height_of(x.left) - height_of(x.right)
    if lean > 1:
        if height_of(x.left.left) < height_of(x.left.right):
            x.left = rotate_left(x.left)
        return rotate_right(x)
    if lean < -1:
        if height_of(x.right.right) < height_of(x.right.left):
            x.right = rotate_right(x.right)
        return rotate_left(x)
    update_height(x)
    return x


def rotate_left(x):
    y = x.right
    x.right = y.left
    y.left = x
    update_height(x)
    update_height(y)
    return y


def rotate_right(x):
    y = x.left
    x.left = y.right
    y.right = x
    update_height(x)
    update_height(y)
    return y


def update_height(x):
    x.height = 1 + max(height_of(x.left), height_of(x.right))


def height_of(x):
    return 0 if x is None else x.height
