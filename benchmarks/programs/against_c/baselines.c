/* The programs of this folder in plain C, with 64-bit integers and no checks. Arrays start where theirs do. */

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef int64_t Int;

static Int min(Int a, Int b) { return b < a ? b : a; }
static Int max(Int a, Int b) { return b > a ? b : a; }

static void exchange(Int *A, Int i, Int j) {
    Int held = A[i];
    A[i] = A[j];
    A[j] = held;
}

static Int *scrambled(Int n, Int most) {
    Int *A = calloc(n + 1, sizeof(Int)), x = 1;
    for (Int i = 1; i <= n; i++) {
        x = 48271 * x % 2147483647;
        A[i] = x % most;
    }
    return A;
}

/* It also frees the array. */
static Int checksum(Int *A, Int n) {
    Int total = 0;
    for (Int i = 1; i <= n; i++) total = (31 * total + A[i]) % 1000003;
    free(A);
    return total;
}

Int insertion_sort(Int size) {
    Int *A = scrambled(size, 1000000);
    for (Int j = 2; j <= size; j++) {
        Int key = A[j], i = j - 1;
        for (; i > 0 && A[i] > key; i--) A[i + 1] = A[i];
        A[i + 1] = key;
    }
    return checksum(A, size);
}

static void sort_range(Int *A, Int p, Int r) {
    if (p >= r) return;
    Int x = A[r], i = p - 1;
    for (Int j = p; j < r; j++)
        if (A[j] <= x) exchange(A, ++i, j);
    exchange(A, i + 1, r);
    sort_range(A, p, i);
    sort_range(A, i + 2, r);
}

Int quicksort(Int size) {
    Int *A = scrambled(size, 1000000000);
    sort_range(A, 1, size);
    return checksum(A, size);
}

static void max_heapify(Int *A, Int i, Int n) {
    Int l = 2 * i, r = 2 * i + 1, largest = i;
    if (l <= n && A[l] > A[i]) largest = l;
    if (r <= n && A[r] > A[largest]) largest = r;
    if (largest != i) {
        exchange(A, i, largest);
        max_heapify(A, largest, n);
    }
}

Int heap_sort(Int size) {
    Int *A = scrambled(size, 1000000000);
    for (Int i = size / 2; i >= 1; i--) max_heapify(A, i, size);
    for (Int i = size; i >= 2; i--) {
        exchange(A, 1, i);
        max_heapify(A, 1, i - 1);
    }
    return checksum(A, size);
}

Int edit_distance(Int size) {
    Int *X = scrambled(2 * size, 4), *Y = X + size, (*D)[size + 1] = calloc(size + 1, sizeof *D);
    for (Int i = 0; i <= size; i++) D[i][0] = D[0][i] = i;
    for (Int i = 1; i <= size; i++)
        for (Int j = 1; j <= size; j++)
            D[i][j] = min(min(D[i - 1][j] + 1, D[i][j - 1] + 1), D[i - 1][j - 1] + (X[i] != Y[j]));
    Int answer = D[size][size];
    free(X);
    free(D);
    return answer;
}

Int floyd_warshall(Int size) {
    Int *lengths = scrambled(size * size, 1000), (*D)[size + 1] = calloc(size + 1, sizeof *D), answer = 0;
    for (Int i = 1; i <= size; i++)
        for (Int j = 1; j <= size; j++) D[i][j] = 1 + lengths[(i - 1) * size + j];
    for (Int k = 1; k <= size; k++)
        for (Int i = 1; i <= size; i++)
            for (Int j = 1; j <= size; j++) D[i][j] = min(D[i][j], D[i][k] + D[k][j]);
    for (Int i = 1; i <= size; i++) answer += D[i][size + 1 - i];
    free(lengths);
    free(D);
    return answer;
}

Int knapsack(Int size) {
    Int capacity = 20000, *w = scrambled(size, 97), *v = scrambled(size, 1000);
    Int *best = calloc(capacity + 1, sizeof(Int));
    for (Int i = 1; i <= size; i++)
        for (Int c = capacity; c > w[i]; c--) best[c] = max(best[c], best[c - w[i] - 1] + v[i]);
    Int answer = best[capacity];
    free(w);
    free(v);
    free(best);
    return answer;
}

Int matrix_product(Int size) {
    Int *entries = scrambled(size * size, 16);
    double(*A)[size] = calloc(size, sizeof *A), (*B)[size] = calloc(size, sizeof *B);
    double(*C)[size] = calloc(size, sizeof *C), total = 0;
    for (Int i = 0; i < size; i++)
        for (Int j = 0; j < size; j++) A[i][j] = B[j][i] = entries[i * size + j + 1] / 4.0;
    for (Int i = 0; i < size; i++)
        for (Int j = 0; j < size; j++)
            for (Int k = 0; k < size; k++) C[i][j] += A[i][k] * B[k][j];
    for (Int i = 0; i < size; i++) total += C[i][size - 1 - i];
    free(entries);
    free(A);
    free(B);
    free(C);
    return (Int)total;
}

Int life(Int size) {
    Int n = 200, *cells = scrambled(n * n, 2), answer = 0;
    Int(*A)[n + 2] = calloc(n + 2, sizeof *A), (*B)[n + 2] = calloc(n + 2, sizeof *B);
    for (Int i = 1; i <= n; i++)
        for (Int j = 1; j <= n; j++) A[i][j] = cells[(i - 1) * n + j];
    for (Int generation = 1; generation <= size; generation++) {
        for (Int i = 1; i <= n; i++)
            for (Int j = 1; j <= n; j++) {
                Int above = A[i - 1][j - 1] + A[i - 1][j] + A[i - 1][j + 1];
                Int below = A[i + 1][j - 1] + A[i + 1][j] + A[i + 1][j + 1];
                Int around = above + below + A[i][j - 1] + A[i][j + 1];
                B[i][j] = around == 3 || (around == 2 && A[i][j] == 1);
            }
        Int(*held)[n + 2] = A;
        A = B;
        B = held;
    }
    for (Int i = 1; i <= n; i++)
        for (Int j = 1; j <= n; j++) answer += A[i][j];
    free(cells);
    free(A);
    free(B);
    return answer;
}

Int sieve(Int size) {
    bool *is_prime = memset(malloc(size + 1), true, size + 1);
    Int answer = 0;
    for (Int p = 2; p <= size; p++)
        if (is_prime[p]) {
            answer++;
            for (Int multiple = p * p; multiple <= size; multiple += p) is_prime[multiple] = false;
        }
    free(is_prime);
    return answer;
}

static bool is_safe(Int *column, Int row, Int c) {
    for (Int r = 1; r < row; r++)
        if (column[r] == c || llabs(column[r] - c) == row - r) return false;
    return true;
}

static Int place(Int *column, Int row, Int n) {
    if (row > n) return 1;
    Int count = 0;
    for (Int c = 1; c <= n; c++)
        if (is_safe(column, row, c)) {
            column[row] = c;
            count += place(column, row + 1, n);
        }
    return count;
}

Int queens(Int size) {
    Int *column = calloc(size + 1, sizeof(Int)), answer = place(column, 1, size);
    free(column);
    return answer;
}
