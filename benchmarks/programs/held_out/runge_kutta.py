from math import sin


def runge_kutta(n):
    h = 2 / n
    t, y = 0.0, 1.0
    for i in range(1, n + 1):
        k1 = h * slope(t, y)
        k2 = h * slope(t + h / 2, y + k1 / 2)
        k3 = h * slope(t + h / 2, y + k2 / 2)
        k4 = h * slope(t + h, y + k3)
        y += (k1 + 2 * k2 + 2 * k3 + k4) / 6
        t = i * h
    return y


def slope(t, y):
    return sin(t) - t * y
