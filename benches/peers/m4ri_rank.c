/* Prints the rank of the matrix of a square Lights Out board, and the seconds that M4RI took. */
#include <m4ri/m4ri.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    int side = atoi(argv[1]), cells = side * side;
    mzd_t *matrix = mzd_init(cells, cells);
    for (int cell = 0; cell < cells; cell++) {
        mzd_write_bit(matrix, cell, cell, 1);
        if (cell % side > 0) mzd_write_bit(matrix, cell, cell - 1, 1);
        if (cell % side < side - 1) mzd_write_bit(matrix, cell, cell + 1, 1);
        if (cell >= side) mzd_write_bit(matrix, cell, cell - side, 1);
        if (cell + side < cells) mzd_write_bit(matrix, cell, cell + side, 1);
    }
    double began = now();
    rci_t rank = mzd_echelonize_m4ri(matrix, 0, 0);
    printf("%d %f\n", rank, now() - began);
}
