def linear_probing(keys, wanted):
    m = 2 * len(keys) + 1
    table = [None] * m
    for key in keys:
        hash_insert(table, m, key)
    found = 0
    for key in wanted:
        if hash_search(table, m, key) is not None:
            found += 1
    return found


def hash_insert(table, m, key):
    j = key % m
    while table[j] is not None and table[j] != key:
        j = (j + 1) % m
    table[j] = key


def hash_search(table, m, key):
    j = key % m
    while table[j] is not None:
        if table[j] == key:
            return j
        j = (j + 1) % m
    return None
