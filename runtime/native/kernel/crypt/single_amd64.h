// Vectors of one block.
#include "forget_amd64.h"
#define WIDTH 16
#define MOVE VMOVDQU
#define XOR VPXOR
#define BROADCAST VMOVDQU
#define V0 X0
#define V1 X1
#define V2 X2
#define V3 X3
#define V4 X4
#define V5 X5
#define V6 X6
#define V7 X7
#define V8 X8
#define V9 X9
#define V10 X10
#define V11 X11
#define V12 X12
#define V13 X13
#define V14 X14
#define V15 X15
