/* The usual CLOCKSYNC submission: recursion over all 4^10 press counts, with no pruning. */
#include <stdio.h>

enum { CLOCKS = 16, SWITCHES = 10, UNSOLVABLE = 9999 };

/* Each list ends at -1. */
static const int WIRES[SWITCHES][6] = {
    {0, 1, 2, -1},        {3, 7, 9, 11, -1}, {4, 10, 14, 15, -1},   {0, 4, 5, 6, 7, -1}, {6, 7, 8, 10, 12, -1},
    {0, 2, 14, 15, -1},   {3, 14, 15, -1},   {4, 5, 7, 14, 15, -1}, {1, 2, 3, 4, 5, -1}, {3, 4, 5, 9, 13, -1},
};

static int hours[CLOCKS];

static int least_presses(int from) {
    if (from == SWITCHES) {
        for (int clock = 0; clock < CLOCKS; clock++)
            if (hours[clock] != 12) return UNSOLVABLE;
        return 0;
    }
    int least = UNSOLVABLE;
    for (int count = 0; count < 4; count++) {
        int presses = count + least_presses(from + 1);
        if (presses < least) least = presses;
        for (const int *clock = WIRES[from]; *clock >= 0; clock++)
            hours[*clock] = hours[*clock] == 12 ? 3 : hours[*clock] + 3;
    }
    return least;
}

int main(void) {
    int states;
    if (scanf("%d", &states) != 1) return 1;
    while (states--) {
        for (int clock = 0; clock < CLOCKS; clock++)
            if (scanf("%d", &hours[clock]) != 1) return 1;
        int least = least_presses(0);
        printf("%d\n", least == UNSOLVABLE ? -1 : least);
    }
}
