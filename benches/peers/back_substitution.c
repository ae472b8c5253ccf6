/* CLOCKSYNC solved for its own wiring alone, with buffered input and no validation. */
#include <stdio.h>

static char input[1 << 16];
static size_t at, end;

static inline int next_byte(void) {
    if (at == end) {
        end = fread(input, 1, sizeof input, stdin);
        at = 0;
        if (end == 0) return -1;
    }
    return input[at++];
}

static inline int next_number(void) {
    int byte, number = 0;
    while ((byte = next_byte()) >= 0 && byte < '0') {}
    for (; byte >= '0'; byte = next_byte()) number = 10 * number + byte - '0';
    return number;
}

int main(void) {
    for (int states = next_number(); states > 0; states--) {
        /* d: how far each clock has to go. x: the presses. Both count modulo 4. */
        unsigned d[16], x[10], total = 0;
        for (int clock = 0; clock < 16; clock++) d[clock] = 4 - next_number() / 3;
        x[1] = d[11];
        x[4] = d[8];
        x[9] = d[13];
        x[2] = d[10] - x[4];
        x[3] = d[6] - x[4];
        x[7] = d[7] - x[1] - x[3] - x[4];
        x[8] = d[5] - x[3] - x[7] - x[9];
        x[0] = d[1] - x[8];
        x[5] = d[0] - x[0] - x[3];
        x[6] = d[3] - x[1] - x[8] - x[9];
        unsigned missed = (x[0] + x[5] + x[8] - d[2]) | (x[2] + x[3] + x[7] + x[8] + x[9] - d[4]) |
                          (x[1] + x[9] - d[9]) | (x[4] - d[12]) | (x[2] + x[5] + x[6] + x[7] - d[14]) | (d[14] - d[15]);
        for (int index = 0; index < 10; index++) total += x[index] & 3;
        if (missed & 3) {
            putchar_unlocked('-');
            putchar_unlocked('1');
        } else {
            if (total >= 10) putchar_unlocked('0' + total / 10);
            putchar_unlocked('0' + total % 10);
        }
        putchar_unlocked('\n');
    }
}
