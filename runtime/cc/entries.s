//go:build !cgo

#include "textflag.h"
#include "entry.h"

ENTRY(govm_cc_startGoThread, ·startGoThread)
ENTRY(govm_cc_bindThread, ·bindThread)
ENTRY(govm_cc_runGoThread, ·runGoThread)
ENTRY(govm_cc_releaseThread, ·releaseThread)
ENTRY(govm_cc_releaseSignalStack, ·releaseSignalStack)
ENTRY(govm_cc_stackBounds, ·findStackBounds)
ENTRY(govm_cc_nothing, ·nothing)
ENTRY(govm_cc_sigaction, ·ownSigaction)
ENTRY(govm_cc_signal, ·ownSignal)
ENTRY(govm_cc_sysvSignal, ·ownSysvSignal)
ENTRY(govm_cc_threadMask, ·ownThreadMask)
ENTRY(govm_cc_processMask, ·ownProcessMask)
