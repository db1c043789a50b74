#include "textflag.h"
#include "entry.h"

ENTRY(govm_cc_onSignal, ·onSignal)
ENTRY(govm_cc_createThread, ·createThreadForC)
