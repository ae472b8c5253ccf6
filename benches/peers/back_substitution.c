/* CLOCKSYNC solved for its own wiring alone, with buffered input and no validation. */
#include <stdio.h>
#include <string.h>

static char input[1 << 16];
static const char *at = input, *end = input;

/* Keeps at least a whole line ahead. */
static void refill(void) {
    size_t left = end - at;
    if (left >= 256 || feof(stdin)) return;
    memmove(input, at, left);
    size_t filled = left + fread(input + left, 1, sizeof input - 1 - left, stdin);
    input[filled] = 0;
    at = input;
    end = input + filled;
}

int main(void) {
    int states;
    if (scanf("%d ", &states) != 1) return 1;
    while (states--) {
        /* d: how far each clock has to go. x: the presses. Both count modulo 4. */
        unsigned d[16], x[10], total = 0;
        refill();
        const char *next = at;
        for (int clock = 0; clock < 16; clock++) {
            /* The first digit tells 12, 3, 6 and 9 apart, and there is one separator. */
            d[clock] = 4 - (*next - '0') / 3;
            next += 2 + (*next == '1');
        }
        at = next;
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
